package io.npukit.operator.agent;

import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.NpuNode;
import java.io.IOException;
import java.util.Optional;

/** The agent's own NPUNode. */
interface NodeObject {
  /**
   * Returns it as last seen, without a request; empty if it is absent, unreadable or not seen yet.
   */
  Optional<NpuNode> seen();

  /** Asks the API server for it. */
  NpuNode read() throws IOException;

  /** Makes {@code status.host} say this, with no request if it does. */
  void report(HostReport report) throws IOException;
}
