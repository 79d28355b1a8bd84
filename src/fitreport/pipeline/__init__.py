"""From a plan to a site, as a list of stages."""
