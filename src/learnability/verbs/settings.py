"""The settings of a study of verbs."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from learnability.engine.study import StudySettings
from learnability.inputs.settings import Name, Settings, by_name


class Mcmc(Settings):
    chains: int = Field(4, ge=1, le=1000)
    """Independent chains, one job each."""
    iterations: int = Field(10_000, ge=1, le=10**7)
    """Draws from each chain after warm-up."""
    seed: int = Field(1, ge=0, le=2**32)
    """With a chain's number, this sets its random stream."""


class Hbm(Settings):
    alpha_rate: float = Field(1.0, ge=1e-6, le=1e6)
    """Rate of the exponential prior on alpha."""
    beta_concentration: float = Field(1.0, ge=1e-3, le=1e6)
    """Each parameter of the Dirichlet prior on beta."""
    epsilon: float | None = Field(None, gt=0, lt=1)
    """The least theta that is grammatical. By default, the posterior mean of 1 / (n + alpha)."""


class Logistic(Settings):
    penalty: float = Field(1e-4, ge=1e-10, le=1e6)
    """This times half the sum of the squared weights is taken off the log likelihood."""


class VerbSettings(StudySettings):
    kind: Literal["verbs"]
    counts: str = ""
    """A long or wide table of counts for each verb and structure. It is required, unless each
    condition has its own."""
    mcmc: Mcmc = Mcmc()
    hbm: Hbm = Hbm()
    logistic: Logistic = Logistic()
    learners: Annotated[dict[Name, dict[str, Any] | None], BeforeValidator(by_name)] = {}
    """Models of your own by name, each with its `model` and settings. `hbm` and `logistic` always
    run."""
    novel_verbs: dict[Name, dict[Name, Annotated[int, Field(ge=0, le=10**6)]] | None] = Field(
        {}, max_length=100
    )
    """Verbs heard after the language, as in `{dax: {S1: 4}, wug: {}}`."""
    conditions: dict[Name, dict[str, Any] | None] = Field({}, max_length=20)
    """Named sets of overrides, such as other `counts`, to set side by side."""
