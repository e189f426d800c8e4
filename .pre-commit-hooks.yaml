- id: curator
  name: curator
  description: Stop a commit while the agent's memory has findings.
  entry: curator scan --strict --concise
  language: python
  types: [markdown]
  pass_filenames: false
- id: curator-secrets
  name: curator (credentials only)
  description: Stop a commit while the memory or a diary holds a credential.
  entry: curator scan --strict --concise --check secret
  language: python
  types: [markdown]
  pass_filenames: false
