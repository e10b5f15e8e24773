"""Makes the lists and their members. Mailman's own Python runs this, given a config and JSON."""

import json
import sys

from mailman.app.lifecycle import create_list
from mailman.config import config
from mailman.core.initialize import initialize
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.mailinglist import DMARCMitigateAction
from mailman.interfaces.usermanager import IUserManager
from mailman.utilities.datetime import now
from zope.component import getUtility


def make_lists(domain, lists):
    getUtility(IDomainManager).add(domain)
    users = getUtility(IUserManager)
    for name, wanted in lists.items():
        forum = create_list(f"{name}@{domain}")
        forum.send_welcome_message = False
        forum.dmarc_mitigate_action = DMARCMitigateAction[wanted["action"]]
        forum.dmarc_addresses = ["^.*"]  # Mailman asks DNS about any sender that this leaves out.
        for member in wanted["members"]:
            address = users.get_address(member) or users.create_address(member)
            address.verified_on = now()
            forum.subscribe(address)


if __name__ == "__main__":
    initialize(sys.argv[1])
    make_lists(**json.loads(sys.argv[2]))
    config.db.commit()
