package io.npukit.operator.plan;

import io.npukit.operator.api.Installation;
import java.util.List;

/**
 * A cluster as it is.
 *
 * @param notes what had to be assumed
 */
record Snapshot(
    Installation installation, Resources resources, List<Site> sites, List<String> notes) {}
