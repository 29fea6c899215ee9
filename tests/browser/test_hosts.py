from playwright.sync_api import expect

from tests.browser.lab import SURPRISE_MS
from tests.browser.steps import begin, cell, curve, expect_note, on_disk, stored_labels
from tests.browser.test_charts import NOTES, STUDY
from tests.samples import SECRET, ranked_notes

#: Like Colab, this kernel then delivers only what is sent by the threads that handle its requests.
DROP_FROM_THREADS = """import threading
from ipykernel.comm.comm import BaseComm
from ipykernel.thread import BaseThread

def publish_or_drop(*message, publish=BaseComm.publish_msg, **options):
    thread = threading.current_thread()
    if thread is threading.main_thread() or isinstance(thread, BaseThread):
        publish(*message, **options)

BaseComm.publish_msg = publish_or_drop
"""
#: The types of the requests that the widgets send within three times their longest pause.
REQUESTS = """async () => {
    const [{kernel}, types] = [window.jupyterapp.shell.currentWidget.sessionContext.session, []];
    const note = (_, {direction, msg}) => direction === "send" && types.push(msg.content.data?.content?.type);
    kernel.anyMessage.connect(note);
    await new Promise(done => setTimeout(done, 6000));
    kernel.anyMessage.disconnect(note);
    return types.filter(Boolean);
}"""
HIDE = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def requests_at_rest(notebook):
    """What is under way gets one round to end."""
    return set(notebook.page.evaluate(REQUESTS) and notebook.page.evaluate(REQUESTS))


def label_elsewhere(notebook, number):
    with on_disk(notebook) as review:
        review.label(f"{SECRET}-{number}", "Yes")


def test_a_review_works_in_notebook_7(run):
    notebook = run([cell()], ranked_notes(30), host="notebook")
    begin(notebook)
    for number, key in enumerate("112", 1):
        notebook.press(key)
        expect_note(notebook, number)
    expect(curve(notebook, "Cumulative gain plot")).to_be_attached()
    assert stored_labels(notebook) == ["Yes", "Yes", "No"]
    assert SECRET not in notebook.saved()


def test_the_views_keep_up_on_a_host_that_drops_what_threads_send(run):
    notebook = run([DROP_FROM_THREADS + cell(f'group="mrn", patient="mrn", {STUDY}')], NOTES)
    expect(notebook.status).to_contain_text("0 read")
    expect(notebook.pane).to_contain_text("Note 3 of 3")
    notebook.show(notebook.pane)
    notebook.text.click()
    notebook.press("1")
    expect(notebook.status).to_contain_text("1 read, 1 positive")
    with on_disk(notebook) as review:
        review.label("b1", "No")
    expect(notebook.status).to_contain_text("2 read, 1 positive")
    expect(notebook.text).to_have_text("Well.")
    notebook.press("v")
    expect(curve(notebook, "Cumulative gain plot")).to_be_attached()
    notebook.type("/father")
    expect(notebook.pane.get_by_role("complementary", name="Search")).to_contain_text("Her father had a stone.")


def test_the_form_works_on_a_host_that_drops_what_threads_send(run):
    notebook = run([f"{DROP_FROM_THREADS}import satwidget as sw\nsw.review_form('notes.csv')"], ranked_notes(30))
    expect(notebook.page.get_by_role("region", name="Preview")).to_contain_text(f"{SECRET} text 0")
    notebook.page.get_by_role("button", name="Start", exact=True).click()
    expect(notebook.status).to_contain_text("0 read")


def test_asking_writes_nothing_and_rests_while_the_page_is_hidden_or_the_view_is_gone(run):
    notebook = run([DROP_FROM_THREADS + cell()], ranked_notes(30))
    expect(notebook.status).to_contain_text("0 read")
    assert requests_at_rest(notebook) == {"missed"}
    with on_disk(notebook) as review:
        assert review.history().event.tolist() == ["created", "offered"]

    notebook.page.evaluate(HIDE, True)
    label_elsewhere(notebook, 9)
    assert requests_at_rest(notebook) == set()
    notebook.page.evaluate(HIDE, False)
    expect(notebook.status).to_contain_text("1 read")

    notebook.command("notebook:clear-all-cell-outputs")
    assert requests_at_rest(notebook) == set()


def test_a_view_begins_to_ask_once_a_reply_shows_that_a_push_was_lost(run):
    notebook = run([cell()], ranked_notes(30))
    begin(notebook)
    expect(notebook.status).to_contain_text("0 read")
    assert requests_at_rest(notebook) == set()
    notebook.page.evaluate(
        f"code => {notebook.CURRENT}.sessionContext.session.kernel.requestExecute({{code}}).done", DROP_FROM_THREADS
    )
    for number in 1, 2:
        notebook.press("1")
        expect_note(notebook, number)
        notebook.look(SURPRISE_MS)
    expect(notebook.status).to_contain_text("2 read")


def test_in_jupyterlab_the_views_follow_a_cell_that_is_still_running(run):
    notebook = run([cell()], ranked_notes(30))
    expect(notebook.status).to_contain_text("0 read")
    notebook.start("import time\nreview.label(review.next().id, 'Yes')\ntime.sleep(600)")
    expect(notebook.status).to_contain_text("1 read")
    notebook.command("notebook:interrupt-kernel")


def test_the_demos_file_list_leaves_out_journals_which_come_and_go(lab):
    (folder := lab.root / "journals").mkdir()
    for name in "a.review", "a.review-journal", "a.pyc":
        (folder / name).touch()
    assert [entry["name"] for entry in lab.api("contents/journals")["content"]] == ["a.review"]
