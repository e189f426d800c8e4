from curator.claims.claim import Claim, Verdict
from curator.evidence.index import Index


def corvin_check(claim: Claim, index: Index) -> Verdict:
    return Verdict("unchecked")
