rule judge_claims:
    """Give a verdict on each published claim."""
    input:
        evidence,
        flow.watch("judge_claims"),
    output:
        report(
            "results/claims.csv",
            caption=str(WORKFLOW / "report" / "claims.rst"),
            category="Claims",
        ),
    log:
        "logs/judge_claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("judge_claims", study=".")


rule write_report:
    """Put the verdicts, figures, statistics and methods on one page."""
    input:
        rules.judge_claims.output,
        reported,
        flow.watch("write_report"),
    output:
        "results/report.html",
    log:
        "logs/write_report.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        step("write_report", study=".")
