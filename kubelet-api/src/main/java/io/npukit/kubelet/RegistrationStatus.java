package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

/**
 * How a {@link DevicePluginServer} stands with the kubelet.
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
    /** The kubelet is not reading the device list. An open server keeps trying. */
    WAITING,
    /** The kubelet accepted the registration and is reading the device list. */
    REGISTERED,
    /** Another process listens on the socket's name. The server takes over when that is gone. */
    CONFLICT
  }
}
