package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.PodName;
import io.npukit.node.vnpu.Slice;
import io.npukit.node.vnpu.SliceRules;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Keeps the chips' vNPUs in line with the pods, and makes room for a new pod. Thread-safe. */
final class VnpuKeeper implements Runnable {
  private static final long SWEEP_MILLIS = 1000;
  private static final long RETRY_MILLIS = 250;

  /** The scheduler gives a pod's cores away as soon as it ends, before its vNPU can be gone. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** Lets a little time pass, in which the sources may show that a pod has ended. */
  interface Pause {
    void take() throws InterruptedException;
  }

  private interface Attempt<T> {
    /**
     * Tries once, on a chip that has just been tended.
     *
     * @throws RefusalException if it does not work as the chip is now
     */
    T on(List<Vnpu> present) throws RefusalException;
  }

  private final NodeStore store;
  private final Carver carver;
  private final Pause pause;
  private final Lock lock = new ReentrantLock(true);

  VnpuKeeper(NodeStore store, Carver carver) {
    this(store, carver, () -> Thread.sleep(RETRY_MILLIS));
  }

  VnpuKeeper(NodeStore store, Carver carver, Pause pause) {
    this.pause = pause;
    this.store = store;
    this.carver = carver;
  }

  @Override
  public void run() {
    try {
      while (true) {
        store.await(state -> !untidyChips(state).isEmpty());
        sweep();
        Thread.sleep(SWEEP_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Tends each chip that needs it, once. */
  void sweep() {
    for (PhysicalId chip : untidyChips(store.state())) {
      lock.lock();
      try {
        carver.tend(chip);
      } finally {
        lock.unlock();
      }
    }
  }

  /** Returns the pod's vNPU, which is made unless it has one. */
  Slice carve(PhysicalId chip, String template, String podUid, PodName pod)
      throws RefusalException {
    return patiently(
        chip,
        present -> {
          Optional<Slice> own = store.state().slices().ofPod(podUid);
          if (own.isEmpty()) {
            return carver.create(chip, template, podUid, pod, present);
          }
          return own.filter(
                  it -> it.template().equals(template) && present.stream().anyMatch(it::is))
              .orElseThrow(
                  () ->
                      new RefusalException(
                          "The pod has another vNPU, or one that the driver has lost."));
        });
  }

  /** Returns once the chip has no vNPUs. */
  void clear(PhysicalId chip) throws RefusalException {
    patiently(
        chip,
        present -> {
          if (!present.isEmpty() || !store.state().slices().on(chip).isEmpty()) {
            throw new RefusalException(
                "It has vNPUs that are in use, or that the plugin did not make; see `npukit status`.");
          }
          return true;
        });
  }

  private <T> T patiently(PhysicalId chip, Attempt<T> attempt) throws RefusalException {
    Instant end = store.now().plus(PATIENCE);
    try {
      while (true) {
        if (!lock.tryLock(PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
          throw new RefusalException("The driver is still busy with another vNPU.");
        }
        try {
          Reading<List<Vnpu>> present = carver.tend(chip);
          return attempt.on(
              present
                  .toOptional()
                  .orElseThrow(
                      () ->
                          new RefusalException(
                              "Its vNPUs cannot be listed: " + present.describe() + ".")));
        } catch (RefusalException e) {
          if (!hasOrphans(store.state(), chip) || store.now().isAfter(end)) {
            throw e;
          }
        } finally {
          lock.unlock();
        }
        pause.take();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RefusalException("The driver took too long.");
    }
  }

  private static boolean hasOrphans(NodeState state, PhysicalId chip) {
    Occupancy occupancy = state.occupancy();
    return state.slices().on(chip).stream().anyMatch(it -> !SliceRules.isAssigned(it, occupancy));
  }

  /** Returns the chips on which, by the last listing, something is to be done. */
  static Set<PhysicalId> untidyChips(NodeState state) {
    Occupancy occupancy = state.occupancy();
    Set<PhysicalId> untidy = new TreeSet<>();
    for (ChipRecord chip : state.chips().values()) {
      List<Vnpu> present = chip.details().vnpus().orElse(List.of());
      boolean settled =
          state.slices().on(chip.id()).stream()
              .allMatch(
                  slice ->
                      slice.made()
                          && SliceRules.isAssigned(slice, occupancy)
                          && present.stream().anyMatch(slice::is));
      boolean adoptable =
          occupancy.pods().orElse(List.of()).stream()
              .anyMatch(
                  pod ->
                      present.stream()
                          .anyMatch(
                              it ->
                                  SliceRules.mayAdopt(
                                      pod, it, chip.id(), state.slices(), occupancy)));
      if (state.polls(chip) && (!settled || adoptable)) {
        untidy.add(chip.id());
      }
    }
    return untidy;
  }
}
