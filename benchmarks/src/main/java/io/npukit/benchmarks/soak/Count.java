package io.npukit.benchmarks.soak;

/** What a run counts. */
enum Count {
  SERVED("Pods that got their chips", true),
  ALIASED("  under other IDs than their chips'", true),
  UNCLAIMED("  with no scheduler's claim", true),
  THEFTS_REFUSED("Pods that claimed a chip in use, and were refused", true),
  REFUSED("Other pods that the plugin refused", false),
  CUT_OFF("Pods that found no plugin, kubelet or healthy ID", false),
  KILLS("Kills of the plugin", true),
  KILLS_IN_SERVICE("  after it had served a pod", false),
  LEDGERS_SET_ASIDE("Damaged ledgers that it set aside", true),
  KUBELET_RESTARTS("Restarts of the kubelet", true),
  API_RESTARTS("Restarts of the API server", true),
  DRIVER_HANGS("Hangs of the driver", true),
  FAULT_EVENTS("Fault events, in floods", true),
  STATE_LOCKS("Times that the state folder was read-only", true),
  LOG_LOCKS("Times that the log folder was read-only", true),
  SIZE_LIMITS("Times that no file could grow", true),
  STATE_FAILURES("Times that it reported a failed write of its state", false),
  LOG_FAILURES("Times that it reported a failed write of its log", false),
  SCRAPES("Scrapes of its metrics", true),
  PUBLICATIONS("Versions of the ConfigMap, all checked", true),
  LEDGERS("Ledgers on disk that were checked", true);

  final String label;

  /** Whether a run without any has left something untried. */
  final boolean required;

  Count(String label, boolean required) {
    this.label = label;
    this.required = required;
  }
}
