package io.npukit.testkit.kubelet;

import java.util.List;

/**
 * A plugin's answer to {@code GetInfo}.
 *
 * @param endpoint a path on the host
 * @param error why the kubelet refused it; empty if it did not
 */
public record DraRegistration(
    String type, String driver, String endpoint, List<String> services, String error) {
  public DraRegistration {
    services = List.copyOf(services);
  }
}
