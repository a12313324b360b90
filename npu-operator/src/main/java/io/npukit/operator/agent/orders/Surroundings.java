package io.npukit.operator.agent.orders;

import io.npukit.operator.api.HostReport.Probe;
import io.npukit.operator.api.NpuNode.Order;
import java.io.IOException;

/** What orders need of the rest of the agent. */
public interface Surroundings {
  /**
   * Reports the host with its outcome as recorded, then asks the API server, and no cache, whether
   * the order still stands.
   */
  boolean confirm(Order order) throws IOException;

  /** Asks the chips now. */
  Probe probeNow() throws IOException;
}
