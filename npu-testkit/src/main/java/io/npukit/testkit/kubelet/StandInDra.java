package io.npukit.testkit.kubelet;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The side of a {@link StandInKubelet} that speaks to drivers for Dynamic Resource Allocation.
 *
 * <pre>{@code
 * kubelet.dra().awaitDriver("widget.example.com");
 * DraClaim claim = new DraClaim("default", "widgets", uid);
 * List<DraDevice> devices = kubelet.dra().startPod("trainer", "widget.example.com", claim);
 * kubelet.restart();
 * kubelet.dra().awaitDriver("widget.example.com");
 * kubelet.dra().stopPod("trainer");
 * }</pre>
 *
 * <p>It registers each socket that appears in {@code plugins_registry}, finds the endpoint under
 * its own host root, and keeps a health stream open. It knows no API server, so it wipes no
 * ResourceSlices, and it repeats no failed call. A claim has one driver.
 *
 * <p>Thread-safe. It waits as {@link StandInKubelet} does.
 */
public final class StandInDra {
  private final DraDrivers drivers;
  private final DraClaims claims;
  private final Plugins waits;
  private final Function<String, PodId> identify;
  private final Path checkpoint;

  StandInDra(
      DraDrivers drivers,
      DraClaims claims,
      Plugins waits,
      Function<String, PodId> identify,
      Path checkpoint) {
    this.drivers = drivers;
    this.claims = claims;
    this.waits = waits;
    this.identify = identify;
    this.checkpoint = checkpoint;
  }

  /** Returns {@code dra_manager_state}, which is written as a real one is, with its checksum. */
  public Path checkpointFile() {
    return checkpoint;
  }

  boolean isRegistered(String driver) {
    return drivers.client(driver).isPresent();
  }

  /** Waits until the driver is registered. A killed driver stays so while its socket is there. */
  public void awaitDriver(String driver) {
    waits.await(
        () -> drivers.client(driver),
        () -> "the DRA driver " + driver + "; so far " + registrations());
  }

  /** Waits until the driver is not registered. */
  public void awaitGone(String driver) {
    waits.await(
        () -> Optional.of(driver).filter(name -> !isRegistered(name)),
        () -> "the DRA driver " + driver + " to go");
  }

  /** Returns all registrations so far, across restarts, refused ones too. */
  public List<DraRegistration> registrations() {
    return drivers.registrations();
  }

  /** Waits until {@link #registrations} has {@code count} entries or more, and returns them. */
  public List<DraRegistration> awaitRegistrations(int count) {
    return waits.await(
        () -> Optional.of(registrations()).filter(all -> all.size() >= count),
        () -> count + " DRA registrations; so far " + registrations());
  }

  /** Refuses each new socket with this error from now on, and does not ask that socket again. */
  public void refuseRegistrations(String message) {
    drivers.refuse(message);
  }

  /** Ends {@link #refuseRegistrations}. */
  public void acceptRegistrations() {
    drivers.refuse("");
  }

  /** Returns all health reports so far, across streams and restarts. */
  public List<List<DraHealth>> healthReports(String driver) {
    return drivers.reports(driver);
  }

  /** Waits until the latest health report matches, and returns it. */
  public List<DraHealth> awaitHealth(String driver, Predicate<List<DraHealth>> wanted) {
    return waits.await(
        () -> latestHealth(driver).filter(wanted),
        () -> "a matching health report of " + driver + "; the latest is " + latestHealth(driver));
  }

  /**
   * Calls {@code NodePrepareResources} with exactly these claims, and records nothing.
   *
   * @return by claim UID
   * @throws AdmissionException if the driver is not registered or the whole call fails
   */
  public Map<String, DraAnswer> prepare(String driver, DraClaim... claims) {
    return client(driver).prepare(List.of(claims));
  }

  /** Calls {@code NodeUnprepareResources}, as {@link #prepare} calls its counterpart. */
  public Map<String, DraAnswer> unprepare(String driver, DraClaim... claims) {
    return client(driver).unprepare(List.of(claims));
  }

  /**
   * Starts a pod whose one container, {@code main}, uses the claims. A claim that is prepared for
   * another pod is not prepared again, unless the kubelet has restarted since.
   *
   * @param pod {@code namespace/name}, or a name in the namespace {@code default}
   * @return the devices of all the pod's claims
   * @throws AdmissionException with the driver's message if a claim fails. The pod then stays:
   *     start it again, or {@linkplain #stopPod stop} it
   */
  public synchronized List<DraDevice> startPod(String pod, String driver, DraClaim... used) {
    DraClient client = client(driver);
    PodId id = find(pod).orElseGet(() -> identify.apply(pod));
    List<DraClaim> needed = claims.refer(id, driver, List.of(used));
    if (!needed.isEmpty()) {
      Map<String, DraAnswer> answers = client.prepare(needed);
      needed.forEach(claim -> claims.prepared(claim, succeeded(answers, claim).devices()));
    }
    return claims.usedBy(id).stream().flatMap(use -> use.devices().stream()).toList();
  }

  /**
   * Ends a pod, and has those of its claims unprepared that no other pod uses.
   *
   * @throws AdmissionException with the driver's message if a claim fails; the pod then stays
   */
  public synchronized void stopPod(String pod) {
    PodId id =
        find(pod).orElseThrow(() -> new IllegalArgumentException("No pod " + pod + " has claims"));
    for (DraClaims.Use use : claims.usedBy(id)) {
      if (!use.shared()) {
        succeeded(unprepare(use.driver(), use.claim()), use.claim());
      }
    }
    claims.forget(id);
  }

  private Optional<PodId> find(String pod) {
    return claims.pods().stream().filter(id -> id.key().equals(Pod.qualified(pod))).findFirst();
  }

  private Optional<List<DraHealth>> latestHealth(String driver) {
    return healthReports(driver).stream().reduce((earlier, later) -> later);
  }

  private DraClient client(String driver) {
    return drivers
        .client(driver)
        .orElseThrow(
            () -> new AdmissionException("The DRA driver " + driver + " is not registered"));
  }

  private static DraAnswer succeeded(Map<String, DraAnswer> answers, DraClaim claim) {
    DraAnswer answer = answers.get(claim.uid());
    if (answer == null) {
      throw new AdmissionException("The driver's answer leaves out the claim " + claim.name());
    }
    if (!answer.error().isEmpty()) {
      throw new AdmissionException(answer.error());
    }
    return answer;
  }
}
