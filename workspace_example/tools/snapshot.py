"""Part of an invented workspace: stands for the shop's nightly backup."""

for database in ("orders", "billing"):
    print(f"would copy {database} to the NAS")
