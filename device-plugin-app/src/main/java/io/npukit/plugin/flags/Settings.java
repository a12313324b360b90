package io.npukit.plugin.flags;

import io.npukit.command.logging.LogSettings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * What the command line asks for, checked.
 *
 * @param hostRoot absolute
 * @param driverRoot as the host knows it, without {@code hostRoot}
 * @param stateDir absolute; only its default lies under {@code hostRoot}
 * @param excludeDevices physical IDs, from 0 to 255
 * @param metricsAddress unresolved; the host is {@code 0.0.0.0} for every interface, an IPv6
 *     address has no brackets, and port 0 asks for any free port
 * @param healthzPort the port of the vendor's probe, if it is enabled
 * @param trustOwner a user's name or uid
 * @param kubeConfig absolute
 * @param holdsRecovered whether a chip that recovers waits for an admin
 * @param podUidAsServerId whether the rank table names a pod by its UID, and not by its node
 * @param dra whether ResourceClaims get the chips, in place of the device plugin API
 */
public record Settings(
    Path hostRoot,
    Optional<Path> driverRoot,
    Path stateDir,
    Optional<String> simulate,
    boolean useAscendDocker,
    Injection deviceInjection,
    PlacementPolicy placement,
    boolean rejectIllegalPlacement,
    boolean numaHints,
    Set<Integer> excludeDevices,
    Duration listWatchPeriod,
    Duration deviceResetTimeout,
    Optional<InetSocketAddress> metricsAddress,
    boolean metricsHccn,
    OptionalInt healthzPort,
    Optional<String> trustOwner,
    Optional<Path> kubeConfig,
    boolean volcano,
    boolean holdsRecovered,
    boolean podUidAsServerId,
    boolean observeOnly,
    boolean dra,
    Features features,
    LogSettings log) {
  public Settings {
    excludeDevices = Set.copyOf(excludeDevices);
  }
}
