import pickle

from theseus_guard.messages import joined, say
from theseus_guard.output.markdown import sentence

MESSAGE = say("{} repeats {} ({} copies)", "total", joined(" and ", ["{}", "@team"]), 3).quoting("why *so*")


def test_it_reads_as_plain_text():
    assert MESSAGE == 'total repeats {} and @team (3 copies): "why *so*"'
    assert (MESSAGE.quote, MESSAGE.without_quote) == ("why *so*", "total repeats {} and @team (3 copies)")


def test_only_repository_text_is_set_as_code():
    assert sentence(MESSAGE) == "`total` repeats `{}` and <code>&commat;<wbr>team</code> (3 copies): `why *so*`"


def test_a_worker_process_gets_its_parts():
    assert pickle.loads(pickle.dumps(MESSAGE)).parts == MESSAGE.parts
