package io.npukit.command.flags;

import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.OptionalInt;

/** Reads {@code HOST:PORT} as Go servers write it, without asking the resolver. */
public final class ListenAddress {
  private ListenAddress() {}

  /** Reads a flag's address, which is unresolved; empty if there is none or it is rejected. */
  public static Optional<InetSocketAddress> read(FlagValues values, Flag flag) {
    String text = values.text(flag);
    Optional<InetSocketAddress> address = parse(text);
    if (!text.isEmpty() && address.isEmpty()) {
      values.reject(
          flag,
          "is not HOST:PORT with a port from 0 to 65535."
              + " Write :8080 for every interface, or 127.0.0.1:8080, or [::1]:8080.");
    }
    return address;
  }

  private static Optional<InetSocketAddress> parse(String text) {
    int colon = text.lastIndexOf(':');
    OptionalInt port = port(text.substring(colon + 1));
    if (colon < 0 || port.isEmpty()) {
      return Optional.empty();
    }
    String host = text.substring(0, colon);
    if (host.isEmpty()) {
      // Java would resolve an empty name to loopback. It binds this one on IPv6 too.
      host = "0.0.0.0";
    } else if (host.matches("\\[[0-9A-Fa-f]{0,4}:[0-9A-Fa-f:.]{1,44}(%[\\w.-]{1,15})?]")) {
      host = host.substring(1, host.length() - 1);
    } else if (!host.matches("\\w[\\w.-]{0,252}")) {
      return Optional.empty();
    }
    return Optional.of(InetSocketAddress.createUnresolved(host, port.getAsInt()));
  }

  /** Reads a port from 0 to 65535. */
  public static OptionalInt port(String text) {
    return text.matches("[0-9]{1,5}") && Integer.parseInt(text) <= 65535
        ? OptionalInt.of(Integer.parseInt(text))
        : OptionalInt.empty();
  }
}
