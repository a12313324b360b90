package io.npukit.examples.extender;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Node;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one node's reports and pods, and works out its {@link Outlook}. Times are those of {@link
 * System#nanoTime}. Not thread-safe.
 *
 * <p>The plugin shortens its free list for a pod that is bound, before or after we hear of that
 * pod, and by other chips than the pod will get. So the list is believed only while no pod waits,
 * and a burst is reckoned from the node as it was before.
 */
final class NodeAccount {
  /** How long the plugin may take to publish a change, or to annotate an admitted pod. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  static final Outlook.Unknown NO_REPORT =
      new Outlook.Unknown(
          "node(s) had no NPU device-info ConfigMap (the device plugin needs API credentials)");
  static final Outlook.Unknown STALE =
      new Outlook.Unknown(
          "node(s) had a stale NPU device-info ConfigMap (see the device plugin's log)");

  private final List<DeviceType> types;
  private final Map<String, Tenant> tenants = new LinkedHashMap<>();

  /** Since when each pod has been admitted without an annotation. */
  private final Map<String, Long> unannotatedSince = new HashMap<>();

  private final Set<String> burst = new LinkedHashSet<>();
  private Optional<Inventory.Marks> marks = Optional.empty();
  private Optional<String> deviceInfo = Optional.empty();
  private @Nullable Inventory inventory;
  private Outlook outlook = NO_REPORT;

  /** The node that the plugin would begin a burst with, or did begin this one with, if known. */
  private @Nullable Node start;

  private long changedAt;

  NodeAccount(List<DeviceType> types, long now) {
    this.types = types;
    this.changedAt = now;
  }

  Outlook outlook() {
    return outlook;
  }

  /** Returns whether a report that follows from the last change may still be on its way. */
  boolean changedLately(long now) {
    return now - changedAt < PATIENCE.toNanos();
  }

  boolean isEmpty() {
    return marks.isEmpty() && deviceInfo.isEmpty() && tenants.isEmpty();
  }

  void setMarks(Optional<Inventory.Marks> next, long now) {
    if (!marks.equals(next)) {
      marks = next;
      readReports(now);
    }
  }

  void setDeviceInfo(Optional<String> next, long now) {
    if (!deviceInfo.equals(next)) {
      deviceInfo = next;
      readReports(now);
    }
  }

  void put(Tenant tenant, long now) {
    if (tenant.equals(tenants.put(tenant.uid(), tenant))) {
      return;
    }
    if (tenant.admitted() && !tenant.isServed()) {
      unannotatedSince.putIfAbsent(tenant.uid(), now);
    } else {
      unannotatedSince.remove(tenant.uid());
    }
    changed(now);
  }

  /** Forgets a pod that was here. Nobody knows if the waiting pods were served before it left. */
  void remove(String uid, long now) {
    start = null;
    withdraw(uid, now);
  }

  /** Forgets a pod that never arrived. */
  void withdraw(String uid, long now) {
    tenants.remove(uid);
    unannotatedSince.remove(uid);
    burst.remove(uid);
    changed(now);
  }

  /** Stops waiting for annotations that are overdue. */
  void tick(long now) {
    if (!unannotatedSince.isEmpty()) {
      reckon(now);
    }
  }

  /** Returns the outlook once these pods have gone. While others wait, it is the present one. */
  Outlook without(Set<String> uids) {
    if (inventory == null || !(outlook instanceof Outlook.Settled settled)) {
      return outlook;
    }
    ChipSet freed =
        unnamed(inventory, tenant -> !uids.contains(tenant.uid()))
            .minus(unnamed(inventory, tenant -> true));
    return new Outlook.Settled(settled.type(), settled.node().release(freed), settled.unsure());
  }

  private void readReports(long now) {
    inventory = null;
    outlook = NO_REPORT;
    if (marks.isPresent() && deviceInfo.isPresent()) {
      try {
        inventory = Inventory.read(marks.get(), deviceInfo.get(), types);
      } catch (FormatException e) {
        outlook = new Outlook.Unknown("node(s) had unreadable NPU reports: " + e.getMessage());
      }
    }
    changed(now);
  }

  private void changed(long now) {
    changedAt = now;
    reckon(now);
  }

  private void reckon(long now) {
    List<String> waiting =
        tenants.values().stream().filter(tenant -> waits(tenant, now)).map(Tenant::uid).toList();
    if (waiting.isEmpty()) {
      burst.clear();
    }
    burst.addAll(waiting);
    if (inventory == null) {
      start = null;
    } else {
      outlook = burst.isEmpty() ? settle(inventory) : fill(inventory);
    }
  }

  private boolean waits(Tenant tenant, long now) {
    long since = unannotatedSince.getOrDefault(tenant.uid(), now);
    return !tenant.isServed() && now - since < PATIENCE.toNanos();
  }

  private Outlook settle(Inventory known) {
    ChipSet unnamed = unnamed(known, tenant -> true);
    ChipSet unsure = unnamed.minus(known.listedFree());
    Node node = withFree(known, unnamed.minus(unsure));
    // Only the free list shows what the pods without an annotation have.
    int hidden = chipsOf(tenants.values().stream().filter(tenant -> !tenant.isServed()));
    boolean stale = hidden > unsure.size() + known.idle().unhealthy().size();
    // Among chips without a link, NUMA nodes break ties that matter, and those are not published.
    boolean exact = unsure.isEmpty() && unnamed.intersect(node.networkUnhealthy()).isEmpty();
    start = exact && !stale ? node : null;
    return stale ? STALE : new Outlook.Settled(known.type(), node, unsure);
  }

  private Outlook fill(Inventory known) {
    Node before = withFree(known, unnamed(known, tenant -> !burst.contains(tenant.uid())));
    List<Tenant> members =
        tenants.values().stream().filter(tenant -> burst.contains(tenant.uid())).toList();
    if (!before.equals(start)) {
      start = null;
    }
    List<Demand> demands = members.stream().map(Tenant::demand).toList();
    boolean explained = before.free().minus(known.listedFree()).size() <= chipsOf(members.stream());
    return new Outlook.Filling(known.type(), before, demands, start != null && explained);
  }

  /** Returns the healthy chips that none of the counted pods has. */
  private ChipSet unnamed(Inventory known, Predicate<Tenant> counted) {
    return tenants.values().stream()
        .filter(counted)
        .map(Tenant::chips)
        .reduce(known.idle().free(), ChipSet::minus);
  }

  private static Node withFree(Inventory known, ChipSet free) {
    return known.idle().reserve(known.idle().free().minus(free));
  }

  private static int chipsOf(Stream<Tenant> pods) {
    return pods.mapToInt(tenant -> tenant.demand().chips()).sum();
  }
}
