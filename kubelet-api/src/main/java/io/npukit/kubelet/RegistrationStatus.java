package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

/**
 * How a {@link DevicePluginServer} or a {@link DraServer} stands with the kubelet.
 *
 * @param state for programs
 * @param detail for people: the cause and the remedy, on one line
 */
public record RegistrationStatus(State state, String detail) {
  public RegistrationStatus {
    requireNonNull(state, "state");
    requireNonNull(detail, "detail");
  }

  /** No state is final while the server is open. */
  public enum State {
    /** The kubelet is not using the server. An open server keeps trying. */
    WAITING,
    /** The kubelet accepted the registration and, of a device plugin, reads the device list. */
    REGISTERED,
    /** Another process listens on the socket's name. The server takes over when that is gone. */
    CONFLICT
  }
}
