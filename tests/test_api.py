import pandas as pd
import pytest

import learnability


def test_a_network_learns_a_language_and_shows_progress(capsys):
    network = learnability.train_network(
        patterns=["a X b", "c X d"],
        slots={"X": "x y z"},
        pause="#",
        training={"epochs": 3000, "order": "reshuffled", "reset_context": True},
        tests={"last": {"position": 3}},
    )
    assert network.scores.loc["last", "exact"] == 100
    assert network.predict("c y").iloc[-1].idxmax() == "d"
    assert len(network.items) == 6
    assert "Training: 100%" in capsys.readouterr().err
    with pytest.raises(learnability.InputError, match="no word 'q'"):
        network.predict("a q")


def test_a_wrong_setting_is_named():
    with pytest.raises(learnability.InputError, match=r"train_network: trainng: .*'training'"):
        learnability.train_network(patterns="a b", trainng={})


def test_a_data_frame_of_table_1_gives_the_posterior_of_quadrature():
    counts = pd.DataFrame(
        [[9, 9, 0], [0, 18, 0], [18, 0, 0], [18, 0, 0]], list("abcd"), ["S1", "S2", "S3"]
    )
    fit = learnability.fit_verbs(counts, mcmc={"iterations": 2000}, progress=False)
    alpha = fit.posterior.set_index("parameter").loc["alpha"]
    assert abs(alpha["mean"] - 0.34888) < 4 * alpha["mcse"]
    assert fit.grammaticality["grammatical"].tolist() == (counts > 0).to_numpy().ravel().tolist()
