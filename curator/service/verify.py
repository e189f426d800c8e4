"""Have a judge read the entries against their later notes. The next scan shows what it found."""

from curator.hosts.common.judges.choosing import AGENTS, choose_judge, installed_agents, remember_agent
from curator.hosts.common.judges.judge import Judge
from curator.service.judging import Plan, Summary, ask, export_text, keep_keys, plan, take_answers

__all__ = [
    "AGENTS",
    "Judge",
    "Plan",
    "Summary",
    "ask",
    "choose_judge",
    "export_text",
    "installed_agents",
    "keep_keys",
    "plan",
    "remember_agent",
    "take_answers",
]
