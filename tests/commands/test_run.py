import errno
import os

from learnability.commands.run import snakemake_command


def test_snakemake_keeps_no_notes_where_it_could_not_set_their_permissions(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    assert "--drop-metadata" not in snakemake_command(tmp_path, [])
    monkeypatch.setattr(os, "chmod", refuse)
    assert "--drop-metadata" in snakemake_command(tmp_path, [])
    assert not list(tmp_path.iterdir())


def test_the_cores_of_a_projects_own_profile_are_not_overridden(tmp_path):
    assert "--cores" in snakemake_command(tmp_path, [])
    (tmp_path / "profiles/default").mkdir(parents=True)
    (tmp_path / "profiles/default/config.yaml").write_text("nolock: true\ncores: 1\n")
    command = snakemake_command(tmp_path, [])
    assert "--cores" not in command and str(tmp_path / "profiles/default") in command
