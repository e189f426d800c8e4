"""Every way to reach a judge: the owner's own agent, an endpoint, or a command."""
