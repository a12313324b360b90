package io.npukit.node.policy;

import io.npukit.node.store.StateFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the fault policy current with the admin's files and ConfigMap. A bad edit leaves the last
 * good text of that source in force, also across a restart. Thread-safe.
 */
public final class PolicyKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyKeeper.class);
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);

  private final FaultPolicy builtIn = FaultPolicy.builtIn();
  private final Consumer<FaultPolicy> listener;
  private final Optional<StateFile<Map<Source, String>>> store;
  private final Map<Source, WatchedFile> files = new EnumMap<>(Source.class);
  private final CountDownLatch closed = new CountDownLatch(1);

  private final Map<Source, String> good = new EnumMap<>(Source.class);
  private final Map<Source, String> refusals = new EnumMap<>(Source.class);
  private Optional<Map<Source, String>> applied = Optional.empty();
  private Optional<FaultPolicy> told = Optional.empty();
  private Optional<String> saveFailure = Optional.empty();
  private volatile List<String> problems = List.of();

  PolicyKeeper(Path hostRoot, Optional<Path> stateDir, Consumer<FaultPolicy> listener) {
    this.listener = listener;
    this.store = stateDir.map(folder -> new StateFile<>(folder, new TextsFormat()));
    store.ifPresent(file -> good.putAll(file.load()));
    for (Source source : Source.values()) {
      if (source.isFile()) {
        files.put(
            source, new WatchedFile(hostRoot.resolve("usr/local").resolve(source.fileName())));
      }
    }
  }

  /**
   * Reads the files and what is stored, and follows the files from then on.
   *
   * @param stateDir an existing folder in which to keep the last good texts
   * @param listener is given the policy before this returns, and again at each change: one call at
   *     a time, on the keeper's thread or on the one that calls {@link #override}
   */
  public static PolicyKeeper start(
      Path hostRoot, Optional<Path> stateDir, Consumer<FaultPolicy> listener) {
    PolicyKeeper keeper = new PolicyKeeper(hostRoot, stateDir, listener);
    keeper.look();
    Thread thread = new Thread(keeper::keepLooking, "npukit-policy");
    thread.setDaemon(true);
    thread.start();
    return keeper;
  }

  /**
   * Takes the data of the ConfigMap {@code mindx-dl-fault-config}, whose keys outrank the files.
   * Pass an empty map if it is known to be absent, and do not call this if it could not be read.
   */
  public synchronized void override(Map<String, String> configMapData) {
    if (isClosed()) {
      return;
    }
    Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(new TreeMap<>(configMapData));
    for (Source source : Source.values()) {
      if (!source.isFile()) {
        String key = source.fileName();
        offer(source, Optional.ofNullable(configMapData.getOrDefault(key, anyCase.get(key))));
      }
    }
    publish();
  }

  /** Returns what is wrong now, each with its remedy. Never blocks. */
  public List<String> problems() {
    return problems;
  }

  /** Stops following. Once this returns, the listener is not called and nothing is written. */
  @Override
  public synchronized void close() {
    closed.countDown();
  }

  synchronized void look() {
    if (isClosed()) {
      return;
    }
    files.forEach(
        (source, file) -> {
          try {
            offer(source, file.read(Instant.now()));
          } catch (PolicyException e) {
            refuse(source, e);
          }
        });
    publish();
  }

  private void keepLooking() {
    try {
      while (!closed.await(LOOK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          look();
        } catch (RuntimeException e) {
          LOG.error("Cannot apply the fault policy; trying again.", e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isClosed() {
    return closed.getCount() == 0;
  }

  private void offer(Source source, Optional<String> text) {
    try {
      if (text.isEmpty()) {
        good.remove(source);
      } else if (!text.get().equals(good.get(source))) {
        source.check(text.get());
        good.put(source, text.get());
      }
      refusals.remove(source);
    } catch (PolicyException e) {
      refuse(source, e);
    }
  }

  private void refuse(Source source, PolicyException cause) {
    String problem =
        source.describe()
            + " is refused: "
            + cause.getMessage()
            + ". The last good fault policy stays in force.";
    if (!problem.equals(refusals.put(source, problem))) {
      LOG.error("{}", problem);
    }
  }

  private void publish() {
    Map<Source, String> texts = Map.copyOf(good);
    store.ifPresent(file -> save(file, texts));
    List<String> present = new ArrayList<>(refusals.values());
    saveFailure.ifPresent(present::add);
    problems = List.copyOf(present);
    if (!applied.equals(Optional.of(texts))) {
      tell(policy());
      applied = Optional.of(texts);
    }
  }

  private FaultPolicy policy() {
    FaultPolicy policy = builtIn;
    for (Map.Entry<Source, String> entry : good.entrySet()) {
      policy = entry.getKey().applyTo(policy, entry.getValue());
    }
    return policy;
  }

  private void tell(FaultPolicy policy) {
    if (told.equals(Optional.of(policy))) {
      return;
    }
    if (told.isPresent() || !good.isEmpty()) {
      List<String> origins = good.keySet().stream().map(Source::describe).toList();
      LOG.info(
          "Fault policy: {}. Overrides: {}.",
          policy,
          origins.isEmpty() ? "none" : String.join(", ", origins));
    }
    listener.accept(policy);
    told = Optional.of(policy);
  }

  private void save(StateFile<Map<Source, String>> file, Map<Source, String> texts) {
    try {
      file.save(texts);
      saveFailure = Optional.empty();
    } catch (IOException e) {
      String problem = e.getMessage() + " Until then, a restart may forget the fault policy.";
      if (saveFailure.isEmpty()) {
        LOG.error("{}", problem);
      }
      saveFailure = Optional.of(problem);
    }
  }
}
