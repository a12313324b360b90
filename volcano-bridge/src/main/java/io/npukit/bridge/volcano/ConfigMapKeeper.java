package io.npukit.bridge.volcano;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.kube.internal.Chore;
import io.npukit.kube.internal.WriteBudget;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSnapshot;
import io.npukit.volcano.ChipFault;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.SuperPodSlot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the device-info ConfigMap equal to the node. It writes only over the version that it has
 * read, so it never undoes an admin's edit. A watch event is only a reason to read again.
 */
final class ConfigMapKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ConfigMapKeeper.class);
  private static final int VERSIONS_REMEMBERED = 32;
  private static final Duration FIRST_WRITE_PATIENCE = Duration.ofSeconds(3);

  /**
   * The scheduler may narrow an update that closely follows another to the chips that both list,
   * and keeps that until the next. So the last change is written once more, this much later.
   */
  private static final Duration REPEAT_AFTER = Duration.ofMinutes(5);

  /** The year 3000. A later time in the ConfigMap is a mistake, and is not continued. */
  private static final long LATEST_TIME = 32_503_680_000L;

  private final LiveNode node;
  private final KubeClient client;
  private final DeviceType type;
  private final PublishSettings settings;
  private final BooleanSupplier holdsKnown;
  private final Separations separations;
  private final Chore chore;
  private final AtomicReference<Optional<String>> versionSeen =
      new AtomicReference<>(Optional.empty());
  private final Watch watch;
  private volatile boolean everRead;

  // The chore's own.
  private final Deque<String> versions = new ArrayDeque<>();
  private final long startedNanos = System.nanoTime();
  private Optional<StoredConfigMap> stored = Optional.empty();
  private List<ChipFault> faults = List.of();
  private WriteBudget budget = new WriteBudget(System.nanoTime());
  private OptionalLong repeatAtNanos = OptionalLong.empty();
  private long updateTime;

  /**
   * Creates a keeper that writes nothing until it is started.
   *
   * @param holdsKnown whether the recover labels have been read, if they matter
   */
  ConfigMapKeeper(
      LiveNode node,
      KubeClient client,
      DeviceType type,
      PublishSettings settings,
      Rights rights,
      BooleanSupplier holdsKnown) {
    this.node = node;
    this.client = client;
    this.type = type;
    this.settings = settings;
    this.holdsKnown = holdsKnown;
    this.separations = new Separations(node, type);
    String name = DeviceInfoConfigMap.name(settings.nodeName());
    this.chore =
        new Chore(
            "device-info",
            "publish the ConfigMap " + name,
            "get, create and update configmaps in kube-system",
            this::keep);
    this.watch =
        client.followOne(
            StoredConfigMap.COLLECTION, name, settings.pollPeriod(), new Edits(rights));
  }

  void start() {
    chore.start();
  }

  void wake() {
    chore.wake();
  }

  /** Returns whether the node has heard what the admin has separated. */
  boolean hasRead() {
    return everRead;
  }

  private Duration keep() throws KubeException {
    StoredConfigMap current = current();
    NodeSnapshot now = node.snapshot();
    faults = new FaultEntries(faults, System.currentTimeMillis()).of(now);
    if (now.occupancy().pods().isEmpty() || !holdsKnown.getAsBoolean()) {
      return Chore.UNTIL_WOKEN;
    }
    long nanos = System.nanoTime();
    Duration patience = FIRST_WRITE_PATIENCE.minusNanos(nanos - startedNanos);
    if (!patience.isNegative() && !ChipViews.isComplete(now)) {
      return patience.plusMillis(1);
    }
    ChipLists lists = ChipViews.lists(now, type, faults);
    Map<String, String> deviceList =
        (node.settings().has(NodeSettings.Option.DRA) ? ChipViews.withoutFree(lists) : lists)
            .toDeviceList();
    SuperPodSlot slot = ChipViews.slot(now);
    boolean changed = !current.shows(deviceList, slot, separations.text(current));
    if (!changed && repeatAtNanos.isEmpty()) {
      return Chore.UNTIL_WOKEN;
    }
    Duration delay =
        changed ? budget.delay(nanos) : Duration.ofNanos(repeatAtNanos.getAsLong() - nanos);
    if (delay.compareTo(Duration.ZERO) > 0) {
      return delay.plusMillis(1);
    }
    budget = budget.afterWrite(nanos);
    write(current, deviceList, slot);
    repeatAtNanos =
        changed ? OptionalLong.of(nanos + REPEAT_AFTER.toNanos()) : OptionalLong.empty();
    return REPEAT_AFTER;
  }

  private StoredConfigMap current() throws KubeException {
    Optional<String> seen = versionSeen.getAndSet(Optional.empty());
    if (seen.isPresent() && !isKnown(seen.get())) {
      stored = Optional.empty();
    }
    if (stored.isEmpty()) {
      StoredConfigMap read = StoredConfigMap.read(client, settings.nodeName());
      if (!everRead) {
        takeOver(read);
      }
      remember(read);
      everRead = true;
    }
    return stored.orElseThrow();
  }

  private boolean isKnown(String version) {
    return version.isEmpty()
        ? stored.filter(it -> it.object().isEmpty()).isPresent()
        : versions.contains(version);
  }

  private void takeOver(StoredConfigMap found) {
    faults = found.faults();
    if (found.data("SwitchInfoCfg").filter(it -> it.contains("\"UnHealthy\"")).isPresent()) {
      LOG.warn(
          "The vendor's plugin left SwitchInfoCfg saying UnHealthy, so Volcano avoids this node."
              + " npukit does not watch the switch chips: delete that key once they are repaired.");
    }
  }

  private void remember(StoredConfigMap latest) {
    separations.read(latest);
    stored = Optional.of(latest);
    versions.addLast(latest.version());
    if (versions.size() > VERSIONS_REMEMBERED) {
      versions.removeFirst();
    }
    latest
        .info()
        .filter(info -> info.updateTime() < LATEST_TIME)
        .ifPresent(info -> updateTime = Math.max(updateTime, info.updateTime()));
  }

  private void write(StoredConfigMap current, Map<String, String> deviceList, SuperPodSlot slot)
      throws KubeException {
    // The scheduler ignores an update whose time, in seconds, is no later than the last.
    long time = Math.max(Instant.now().getEpochSecond(), updateTime + 1);
    JsonObject body =
        current.with(
            new DeviceInfo(deviceList, time, Optional.of(slot)), separations.text(current));
    stored = Optional.empty();
    JsonObject written =
        current.object().isPresent()
            ? client.replace(current.path(), body)
            : client.create(StoredConfigMap.COLLECTION, body);
    remember(new StoredConfigMap(settings.nodeName(), Optional.of(written)));
    LOG.debug("Published {}.", deviceList);
  }

  @Override
  public void close() {
    chore.close();
    watch.close();
  }

  private final class Edits implements Watch.Listener {
    private final Rights rights;

    Edits(Rights rights) {
      this.rights = rights;
    }

    @Override
    public void listed(List<JsonObject> objects) {
      saw(objects.isEmpty() ? "" : KubeJson.version(objects.get(0)));
    }

    @Override
    public void changed(JsonObject object) {
      saw(KubeJson.version(object));
    }

    @Override
    public void deleted(JsonObject object) {
      saw("");
    }

    @Override
    public void polling() {
      rights.missOne();
    }

    private void saw(String version) {
      versionSeen.set(Optional.of(version));
      chore.wake();
    }
  }
}
