"""Whatever detect-secrets finds in these invented lines, we mask. Values are drawn at run time."""

import base64
import json
import random
import string

import pytest
from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

from curator.text.credentials import mask

ALNUM, HEX, UPPER = string.ascii_letters + string.digits, "0123456789abcdef", "ABCDEFGHJKLMNP234567"
# An address, a key's header or mere entropy is no credential: hashes and ids fill an agent's notes.
NOT_OURS = {"Base64 High Entropy String", "Hex High Entropy String", "Public IP (ipv4)", "Private Key"}
PLUGINS = {
    name: each() for name, each in get_mapping_from_secret_type_to_class().items() if name not in NOT_OURS
}
NAMES = ["api_key", "apikey", "auth_key", "service_key", "account_key", "db_key", "database_key", "priv_key"]
NAMES += ["private_key", "client_key", "db_pass", "dbpass", "database_pass", "key_pass", "password", "passwd"]
NAMES += ["pwd", "secret", "contraseña", "contrasena", "password_secure", "my_secret_2", "DB_PASSWORD_MAIN"]
FORMS = ['{} = "{}"', "{}: '{}'", '"{}": "{}",', '{} := "{}"', '{} => "{}"', '{} "{}";', 'if {} == "{}":']
FORMS += ['settings["{}"] = "{}"', '{} != "{}"']


def lines(seed):
    chance = random.Random(seed)

    def some(count, letters=ALNUM):
        return "".join(chance.choices(letters, k=count - 4)) + "".join(letters[n] for n in (0, -1, 1, -2))

    def encoded(**fields):
        return base64.urlsafe_b64encode(json.dumps(fields).encode()).decode().rstrip("=")

    yield from (prefix + some(16, UPPER) for prefix in ("AKIA", "ASIA", "ABIA", "ACCA"))
    yield from (f"gh{letter}_{some(36)}" for letter in "pousr")
    yield from (f"gl{kind}-{some(25)}" for kind in ("pat", "dt", "ft", "soat", "rt", "cbt", "imt"))
    yield from (f"xox{letter}-{some(12, string.digits)}-{some(24, HEX)}" for letter in "abposr")
    yield from (f"{letter}k_live_{some(24)}" for letter in "rs")
    yield from ("AKC" + some(70), "sq0csp-" + some(43), "SK" + some(32, HEX), some(32, HEX) + "-us12")
    yield from (f"M{some(23)}.{some(6)}.{some(27)}", f"SG.{some(22)}.{some(43)}")
    yield from (f"sk-{some(20)}T3Blbk" + f"FJ{some(20)}", "pypi-AgEIcHlw" + "aS5vcmc" + some(72))
    yield f"{some(9, string.digits)}:AA{some(33)}"
    yield f"{encoded(alg='HS256')}.{encoded(sub=some(9))}.{some(43)}"
    yield f"https://hooks.slack.com/services/T{some(8, UPPER)}/B{some(8, UPPER)}/{some(24)}"
    yield f"https://ida:{some(14)}@shop.test/"
    yield f"//registry.shop.test/:_authToken=npm_{some(36)}"
    yield f"AccountName=shop;AccountKey={some(86)}==;EndpointSuffix=shop.test"
    yield f'aws_secret_access_key = "{some(40)}"'
    yield f'cloudant_pw = "{some(64, HEX)}"'
    yield f'ibm_cloud_iam_api_key = "{some(44)}"'
    yield f'cos_hmac_secret_access_key = "{some(48, HEX)}"'
    yield f'softlayer_api_key = "{some(64, HEX)}"'
    yield from (form.format(name, some(24)) for name in NAMES for form in FORMS)


@pytest.mark.parametrize("seed", range(5))
def test_what_detect_secrets_finds_is_masked(seed):
    heard, left = set(), []
    for line in lines(seed):
        for name, plugin in PLUGINS.items():
            for secret in plugin.analyze_string(line):
                heard.add(name)
                if mask(line) == line or (
                    len(secret) > 8 and secret in mask(line)
                ):  # Some give only a prefix.
                    left.append(line)
    assert left == []
    assert heard == set(PLUGINS)
