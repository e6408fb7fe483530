"""The only code that uses arcade."""
