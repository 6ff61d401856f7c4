from urllib.parse import quote

from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.cluster.broker import Broker, redact


@given(st.text(), st.sampled_from(["redis://:", "rediss://user:", ""]))
def test_no_password_survives_redaction(password, start):
    assert redact(f"{start}{password}4417@host:1/0").endswith("***@host:1/0")
    assert "4417" not in redact(f"{start}4417{password}@host:1/0")
    assert redact(f"redis://host?password={quote(password, safe='')}&db=1") == "redis://host?password=***&db=1"


def test_celery_gets_the_same_server_and_password_and_checks_certificates(monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", "redis://127.0.0.1:1")
    connection = Broker(f"rediss://:{quote('p@ss/w#rd', safe='')}@127.0.0.1:7000/3").celery().connection_for_write()
    assert (connection.port, connection.password, connection.virtual_host) == (7000, "p@ss/w#rd", "3")
    assert connection.ssl == {"ssl_cert_reqs": "required"}
