"""A scheduled run: the standing measures of one commit, which judge nothing."""

from theseus_action import log
from theseus_action.checkout import open_checkout
from theseus_action.inputs import Inputs
from theseus_action.runner import Runner
from theseus_guard.output.plain import json_text
from theseus_guard.review.clone import Clone, FetchError
from theseus_guard.tools.stats.measures import take_stats
from theseus_guard.tools.stats.output import stats_json, stats_markdown
from theseus_guard.tools.survey.measures import SAMPLES, take_survey
from theseus_guard.tools.survey.output.data import survey_json
from theseus_guard.tools.survey.output.markdown import survey_markdown
from theseus_guard.tools.survey.output.page import survey_page


def record_standing_measures(runner: Runner, inputs: Inputs) -> None:
    directory = runner.checkout(inputs.working_directory)
    with open_checkout(directory, runner.server_url, runner.token or inputs.token) as workspace:
        head = workspace.git.commit("HEAD")
        try:
            Clone(workspace.git).fetch_whole_history(head)
        except FetchError as error:
            log.notice(f"The trend sees only the history of this checkout: {error}.")
        survey = take_survey(workspace, workspace.snapshot(head), SAMPLES)
        stats = take_stats(workspace, head, since=None)
        summary = f"{survey_markdown(survey)}\n\n{stats_markdown(stats)}"
        data = json_text({"survey": survey_json(survey), "stats": stats_json(stats)})
        page = survey_page(survey)
    runner.add_summary(summary)
    json_path, markdown_path, survey_path = runner.save(
        {"report.json": data, "report.md": summary, "survey.html": page}
    )
    runner.set_outputs(
        {"verdict": "pass", "json-path": json_path, "markdown-path": markdown_path, "survey-path": survey_path}
    )
    log.say("The standing measures are in the job summary.")
