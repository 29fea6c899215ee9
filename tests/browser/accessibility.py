from axe_playwright_python.sync_playwright import Axe


def serious_faults(page, selector):
    violations = Axe().run(page, selector).response["violations"]
    serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    return sorted(
        {
            (violation["id"], node["html"][:160], node["failureSummary"][-160:])
            for violation in serious
            for node in violation["nodes"]
        }
    )
