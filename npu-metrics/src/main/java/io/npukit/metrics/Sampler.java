package io.npukit.metrics;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Telemetry;
import io.npukit.node.ChipStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiFunction;
import org.slf4j.LoggerFactory;

/** Samples each group of each chip when it is due, on threads of its own. Thread-safe. */
final class Sampler implements AutoCloseable {
  private static final Duration TOOL_DEADLINE = Duration.ofSeconds(5);
  private static final int IDLE_THREAD_SECONDS = 15;

  private final LiveNode node;
  private final MetricsSettings settings;
  private final ReadingErrors errors;
  private final HccnTool tool;
  private final ScheduleFile scheduleFile;
  private final long startNanos = System.nanoTime();
  private final Map<PhysicalId, ChipSamples> chips = new ConcurrentHashMap<>();
  private final ExecutorService quick = lane("quick", 4);
  private final ExecutorService windows = lane("window", 2);
  private final ExecutorService tools = lane("tool", 4);
  private final Semaphore news = new Semaphore(0);
  private final Thread planner = daemon("planner", this::keepPlanning);
  private volatile Schedule schedule;

  Sampler(LiveNode node, MetricsSettings settings, ReadingErrors errors) {
    this.node = node;
    this.settings = settings;
    this.errors = errors;
    this.tool = new HccnTool(settings.hostRoot(), settings.driverRoot(), TOOL_DEADLINE);
    this.scheduleFile = new ScheduleFile(settings);
    this.schedule = scheduleFile.read();
  }

  void start() {
    planner.start();
  }

  Schedule schedule() {
    return schedule;
  }

  Identity identity(PhysicalId chip) {
    return samplesOf(chip).identity().orElse(Identity.UNKNOWN);
  }

  /** Returns the latest values, if the group is on and they still say something of the chip. */
  List<Point> points(PhysicalId chip, Group group) {
    Duration interval = schedule.intervals().get(group);
    return interval == null ? List.of() : samplesOf(chip).points(group, interval, now());
  }

  private void keepPlanning() {
    try {
      while (true) {
        schedule = scheduleFile.read();
        node.snapshot().chips().forEach(this::plan);
        if (news.tryAcquire(1, SECONDS)) {
          news.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void plan(ChipStatus chip) {
    ChipSamples samples = samplesOf(chip.id());
    if (!node.telemetry().isReadable(chip.id())) {
      samples.clear();
      return;
    }
    Duration now = now();
    if (samples.claimIdentity(now) && !started(quick, () -> identify(chip.id(), samples))) {
      samples.identified(Optional.empty(), false, now);
    }
    schedule
        .intervals()
        .forEach(
            (group, interval) -> {
              if (group.lane() != Group.Lane.NONE
                  && (group.lane() != Group.Lane.TOOL || settings.hccnTool())
                  && samples.claim(group, interval, now)
                  && !started(laneOf(group), () -> sample(chip, group, samples, now))) {
                samples.sampled(group, Optional.empty(), now);
              }
            });
  }

  /** Returns false at the limit on processes, which may pass. */
  private static boolean started(ExecutorService lane, Runnable task) {
    try {
      lane.execute(task);
      return true;
    } catch (OutOfMemoryError noThread) {
      return false;
    }
  }

  private void identify(PhysicalId id, ChipSamples samples) {
    Sheet sheet = new Sheet();
    Optional<Identity> read =
        read(id, sheet, (driver, chip) -> identity(id).completed(driver, chip, sheet));
    samples.identified(read, sheet.failures().isEmpty(), now());
    read.ifPresent(it -> news.release());
  }

  private void sample(ChipStatus status, Group group, ChipSamples samples, Duration claimedAt) {
    Sheet sheet = new Sheet();
    Optional<List<Point>> points =
        read(
            status.id(),
            sheet,
            (driver, chip) -> {
              fill(sheet, group, driver, chip, status);
              return sheet.points();
            });
    samples.sampled(group, points, claimedAt);
  }

  private void fill(Sheet sheet, Group group, Telemetry driver, Chip chip, ChipStatus status) {
    Identity identity = identity(chip.physicalId());
    switch (group) {
      case VERSION, NODE_BASE -> {}
      case NPU -> new ChipReadings(driver, chip, sheet).basics(identity);
      case UTILIZATION -> new ChipReadings(driver, chip, sheet).utilization();
      case VNPU -> new ChipReadings(driver, chip, sheet).vnpus(status.vnpus());
      case DDR -> new MemoryReadings(driver, chip, sheet).ddr();
      case HBM -> new MemoryReadings(driver, chip, sheet).hbm();
      case HCCS -> new LinkReadings(driver, chip, sheet).hccs(identity, settings.hccsWindow());
      case PCIE -> new LinkReadings(driver, chip, sheet).pcie(settings.pcieWindow());
      case SIO -> new LinkReadings(driver, chip, sheet).sio();
      case NETWORK -> new NetworkReadings(this::askTool, chip, sheet).network();
      case ROCE -> new NetworkReadings(this::askTool, chip, sheet).roce();
      case OPTICAL -> new NetworkReadings(this::askTool, chip, sheet).optical();
    }
  }

  /** The tool knows only real chips, and a reset may have begun since the sample did. */
  private Optional<String> askTool(Chip chip, String option) throws IOException {
    return node.settings().has(NodeSettings.Option.SIMULATED)
            || !node.telemetry().isReadable(chip.physicalId())
        ? Optional.empty()
        : tool.query(chip, option);
  }

  /** The plugin exits when a thread fails, and no metric is worth that. */
  private <T> Optional<T> read(PhysicalId id, Sheet sheet, BiFunction<Telemetry, Chip, T> reader) {
    try {
      Optional<T> value = node.telemetry().read(id, reader);
      if (value.isPresent() && !Thread.currentThread().isInterrupted()) {
        errors.note(id, sheet);
      }
      return value;
    } catch (RuntimeException | OutOfMemoryError e) {
      LoggerFactory.getLogger(Sampler.class).debug("A sample failed.", e);
      sheet.failed("internal", e.toString());
      errors.note(id, sheet);
      return Optional.empty();
    }
  }

  private ChipSamples samplesOf(PhysicalId chip) {
    return chips.computeIfAbsent(chip, unused -> new ChipSamples());
  }

  private ExecutorService laneOf(Group group) {
    return switch (group.lane()) {
      case NONE, QUICK -> quick;
      case WINDOW -> windows;
      case TOOL -> tools;
    };
  }

  private Duration now() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** Each group of each chip waits in a queue at most once, which bounds it. */
  private static ExecutorService lane(String name, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_THREAD_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(),
            body -> daemon(name, body),
            new ThreadPoolExecutor.DiscardPolicy());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private static Thread daemon(String name, Runnable body) {
    Thread thread = new Thread(body, "npukit-metrics-" + name);
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void close() {
    planner.interrupt();
    List.of(quick, windows, tools).forEach(ExecutorService::shutdownNow);
    tool.close();
  }
}
