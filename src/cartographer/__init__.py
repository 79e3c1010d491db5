"""An onboarding map for any repository."""
