"""The released modules and names of `rules` that now live elsewhere."""

MODULES = {
    "rules.action": "rules.model.action",
    "rules.advice": "rules.games.pooker.advice",
    "rules.amendment": "rules.office.amendment",
    "rules.attack_poker": "rules.games.attack_poker",
    "rules.attack_poker.actions": "rules.games.attack_poker.actions",
    "rules.attack_poker.events": "rules.games.attack_poker.events",
    "rules.attack_poker.table": "rules.games.attack_poker.table",
    "rules.audit": "rules.engine.audit",
    "rules.by_hand": "rules.office.manual",
    "rules.cards": "rules.model.cards",
    "rules.chance": "rules.model.chance",
    "rules.codec": "rules.engine.codec",
    "rules.core": "rules.model.transfers",
    "rules.dealing": "rules.office.dealing",
    "rules.game": "rules.engine.game",
    "rules.ministry": "rules.office.term",
    "rules.nweek": "rules.office.nweek",
    "rules.pooker": "rules.games.pooker.actions",
    "rules.ranking": "rules.model.ranking",
    "rules.report": "rules.office.report",
    "rules.roster": "rules.office.roster",
    "rules.ruleset": "rules.model.ruleset",
    "rules.seals": "rules.engine.seals",
    "rules.state": "rules.model.state",
    "rules.text": "rules.model.text",
    "rules.trades": "rules.games.trading.events",
    "rules.trading": "rules.games.trading.actions",
    "rules.undo": "rules.engine.undo",
    "rules.views": "rules.engine.views",
}

# By present module: each name that it has lost, and what that is now, as `module:name`.
NAMES = {
    "rules.engine.audit": {"Witness": "rules.engine.audit:SavedLetter"},
    "rules.engine.game": {
        "GAMES": "rules._compat.retired:GAMES",
        "RULES": "rules._compat.retired:RULES",
    },
    "rules.games.attack_poker.actions": {
        "Hurry": "rules.games.attack_poker.timeouts:Hurry",
        "TIME_OUTS_TO_RESIGN": "rules.games.attack_poker.timeouts:TIME_OUTS_TO_RESIGN",
        "due": "rules.games.attack_poker.timeouts:due",
    },
    "rules.games.pooker.actions": {
        "extras": "rules._compat.retired:extras",
        "scored": "rules.games.pooker.scoring:scored",
    },
    "rules.model.action": {
        "Past": "rules.model.action:JournalReader",
        "Vault": "rules.model.state:SecretLookup",
    },
    "rules.model.ruleset": {
        "AttackPoker": "rules.games.attack_poker.settings:AttackPoker",
        "Hours": "rules.games.attack_poker.settings:Hours",
        "Pooker": "rules.games.pooker.settings:Pooker",
        "Scores": "rules.games.pooker.settings:Scores",
        "Trading": "rules.games.trading.settings:Trading",
    },
    "rules.model.state": {"Part": "rules.model.state:RuleState"},
}
