"""What reaches the agent: the prompt, recall and the novelty gate."""
