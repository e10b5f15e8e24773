"""What every rule is written in: cards, the state, actions, events and the ruleset."""
