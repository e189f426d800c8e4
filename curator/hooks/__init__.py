"""The hosts' hooks. They run at every prompt, so what is not always needed is imported late."""
