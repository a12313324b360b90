package io.npukit.examples.extender;

import io.npukit.allocator.Policy;
import io.npukit.volcano.DeviceType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the watches have shown and what is being bound, and the decisions on it. Thread-safe. */
final class Cluster {
  /** The highest score that the scheduler expects of an extender. */
  static final int TOP_SCORE = 10;

  /** Longer than the minute that the API server gives a request. */
  static final Duration BINDING_TIME = Duration.ofSeconds(75);

  /** A pod that is being bound, and that the watch has yet to show. */
  record Reservation(String namespace, String name, String uid, String node) {}

  /**
   * The answer to a filter call.
   *
   * @param verdicts one for each node, in their order
   * @param worthRetrying if no node fits, the reason of one that may do so in a moment
   */
  record Filtered(List<Verdict> verdicts, Optional<String> worthRetrying) {}

  private final Policy policy;
  private final List<DeviceType> types;
  private final LongSupplier nanoTime;
  private final Map<String, NodeAccount> accounts = new HashMap<>();
  private final Map<String, String> nodeOfPod = new HashMap<>();
  private final Map<Reservation, Long> reservedAt = new HashMap<>();

  Cluster(Policy policy, List<DeviceType> types, LongSupplier nanoTime) {
    this.policy = policy;
    this.types = List.copyOf(types);
    this.nanoTime = nanoTime;
  }

  List<DeviceType> types() {
    return types;
  }

  synchronized void setMarks(String node, Optional<Inventory.Marks> marks) {
    change(node, account -> account.setMarks(marks, nanoTime.getAsLong()));
  }

  synchronized void setDeviceInfo(String node, Optional<String> deviceInfo) {
    change(node, account -> account.setDeviceInfo(deviceInfo, nanoTime.getAsLong()));
  }

  /** Records a bound pod, in place of its reservations. */
  synchronized void putPod(Tenant tenant) {
    nodeOfPod.put(tenant.uid(), tenant.node());
    change(tenant.node(), account -> account.put(tenant, nanoTime.getAsLong()));
    reservationsOf(tenant.uid()).forEach(this::release);
  }

  /** Forgets a pod that was bound, and has finished or gone. */
  synchronized void removePod(String uid) {
    String node = nodeOfPod.remove(uid);
    if (node != null) {
      change(node, account -> account.remove(uid, nanoTime.getAsLong()));
    }
    reservationsOf(uid).forEach(this::writeOff);
  }

  /** Records all bound pods at once, since the order of what has happened to them is lost. */
  synchronized void setPods(List<Tenant> tenants) {
    Set<String> gone = new HashSet<>(nodeOfPod.keySet());
    tenants.forEach(tenant -> gone.remove(tenant.uid()));
    // Those that wait come first. That opens a burst, which every other change then upsets.
    tenants.stream().sorted(Comparator.comparing(Tenant::isServed)).forEach(this::putPod);
    gone.forEach(this::removePod);
  }

  synchronized Filtered filter(String uid, Demand demand, List<String> nodes) {
    Judge judge = new Judge(policy, demand);
    // After a binding with no answer, the pod must not stand in its own way.
    List<String> reserved = reservationsOf(uid).stream().map(Reservation::node).toList();
    long now = nanoTime.getAsLong();
    List<Verdict> verdicts = new ArrayList<>(nodes.size());
    boolean anyFits = false;
    String passing = null;
    for (String node : nodes) {
      NodeAccount account = accounts.get(node);
      Verdict verdict = reserved.contains(node) ? Verdict.FITS : judge.verdict(outlookOf(account));
      anyFits |= verdict.fits();
      if (verdict.passing() && account != null && account.changedLately(now)) {
        passing = verdict.reason();
      }
      verdicts.add(verdict);
    }
    return new Filtered(verdicts, Optional.ofNullable(anyFits ? null : passing));
  }

  /** Returns a score for each node. The best have the top one, and those that do not fit 0. */
  synchronized List<Integer> prioritize(Demand demand, List<String> nodes) {
    Judge judge = new Judge(policy, demand);
    List<OptionalInt> scores =
        nodes.stream().map(node -> judge.score(outlookOf(accounts.get(node)))).toList();
    // Only the order of the policy's scores means anything.
    int[] ranks = scores.stream().flatMapToInt(OptionalInt::stream).distinct().sorted().toArray();
    return scores.stream()
        .map(score -> score.isEmpty() ? 0 : Arrays.binarySearch(ranks, score.getAsInt()) + 1)
        .map(rank -> rank == 0 ? 0 : TOP_SCORE * rank / ranks.length)
        .toList();
  }

  synchronized boolean fitsWithout(Demand demand, String node, Set<String> victims) {
    NodeAccount account = accounts.get(node);
    return account != null && new Judge(policy, demand).verdict(account.without(victims)).fits();
  }

  synchronized boolean isReserved(Reservation reservation) {
    return reservedAt.containsKey(reservation);
  }

  /** Judges the node again, and counts the pod on it if it fits. Others may have come between. */
  synchronized Verdict reserve(Reservation reservation, Demand demand) {
    if (nodeOfPod.containsKey(reservation.uid())) {
      return new Verdict("the pod is bound already", false);
    }
    long now = nanoTime.getAsLong();
    if (!reservedAt.containsKey(reservation)) {
      Outlook outlook = outlookOf(accounts.get(reservation.node()));
      Verdict verdict = new Judge(policy, demand).verdict(outlook);
      if (!verdict.fits()) {
        return verdict;
      }
      Tenant tenant = Tenant.expected(reservation.uid(), reservation.node(), demand);
      change(reservation.node(), account -> account.put(tenant, now));
    }
    reservedAt.put(reservation, now);
    return Verdict.FITS;
  }

  /** Ends a reservation whose binding was certainly not made, or whose pod the watch has shown. */
  synchronized void release(Reservation reservation) {
    if (reservedAt.remove(reservation) != null
        && !reservation.node().equals(nodeOfPod.get(reservation.uid()))) {
      change(
          reservation.node(), account -> account.withdraw(reservation.uid(), nanoTime.getAsLong()));
    }
  }

  /** Ends a reservation whose pod may have come and gone, unless it has been renewed. */
  synchronized void expire(Reservation reservation) {
    if (overdue().contains(reservation)) {
      writeOff(reservation);
    }
  }

  /** Returns the reservations whose binding can no longer be under way. */
  synchronized List<Reservation> overdue() {
    long now = nanoTime.getAsLong();
    return reservedAt.entrySet().stream()
        .filter(entry -> now - entry.getValue() >= BINDING_TIME.toNanos())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Lets time pass for the nodes. */
  synchronized void tick() {
    long now = nanoTime.getAsLong();
    accounts.values().forEach(account -> account.tick(now));
  }

  private void writeOff(Reservation reservation) {
    reservedAt.remove(reservation);
    change(reservation.node(), account -> account.remove(reservation.uid(), nanoTime.getAsLong()));
  }

  private List<Reservation> reservationsOf(String uid) {
    return reservedAt.keySet().stream().filter(each -> each.uid().equals(uid)).toList();
  }

  private void change(String node, Consumer<NodeAccount> change) {
    NodeAccount account =
        accounts.computeIfAbsent(node, name -> new NodeAccount(types, nanoTime.getAsLong()));
    change.accept(account);
    if (account.isEmpty()) {
      accounts.remove(node);
    }
  }

  private static Outlook outlookOf(@Nullable NodeAccount account) {
    return account == null ? NodeAccount.NO_REPORT : account.outlook();
  }
}
