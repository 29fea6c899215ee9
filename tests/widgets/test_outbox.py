from satwidget.widgets.outbox import Outbox


def test_a_view_that_is_behind_gets_the_latest_push_alone():
    outbox = Outbox(lambda _: None)
    outbox.push("old")
    outbox.push("new")
    assert outbox.missed(0, []) == [{"news": "new", "pushes": 2}]
    assert outbox.missed(2, []) == []


def test_a_reply_from_a_thread_is_kept_for_its_view_until_that_has_it():
    outbox = Outbox(lambda _: None)
    outbox.reply({"request": "at once", "result": 1})
    outbox.reply({"request": "late", "result": 2}, is_late=True)
    assert outbox.missed(0, ["another's"]) == []
    assert [reply["result"] for reply in outbox.missed(0, ["at once", "late"])] == [2]
    outbox.forget(["late"])
    assert outbox.missed(0, ["late"]) == []
