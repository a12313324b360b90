package io.npukit.node;

import io.npukit.dcmi.Driver;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Vnpu;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.PodName;
import io.npukit.node.vnpu.Slice;
import io.npukit.node.vnpu.SliceRules;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes and destroys vNPUs. Each step rests on what the driver has listed just before it, and a
 * vNPU is on disk before it exists. Not thread-safe: {@link VnpuKeeper} calls it under its lock.
 */
final class Carver {
  private static final Logger LOG = LoggerFactory.getLogger(Carver.class);

  /** The driver's answer when an ID is taken, a template is unknown or a chip has no room. */
  private static final int REFUSED = -8001;

  private final Driver driver;
  private final NodeStore store;
  private final Saver saver;
  private final AddressLock addresses;
  private final Map<VnpuId, String> complaints = new HashMap<>();

  Carver(Driver driver, NodeStore store, Saver saver, AddressLock addresses) {
    this.driver = driver;
    this.store = store;
    this.saver = saver;
    this.addresses = addresses;
  }

  /** Does what is due on the chip, and returns its vNPUs afterwards. */
  Reading<List<Vnpu>> tend(PhysicalId chip) {
    Reading<List<Vnpu>> present = list(chip);
    if (!(present instanceof Reading.Value<List<Vnpu>> listed)) {
      return present;
    }
    Reading<Integer> processes = ask(chip, record -> driver.processCount(record.chip().address()));
    NodeState state = store.state();
    Occupancy occupancy = state.occupancy();
    List<SliceRules.Step> steps =
        new SliceRules(
                chip,
                listed.value(),
                ChipReader.known(processes),
                state.slices(),
                occupancy,
                state.tenancy().idleness(occupancy, store.now()),
                store.now())
            .steps();
    steps.forEach(this::take);
    return steps.isEmpty() ? present : list(chip);
  }

  /**
   * Makes a vNPU for a pod.
   *
   * @param present the chip's vNPUs, as {@link #tend} has just returned them
   */
  Slice create(PhysicalId chip, String template, String podUid, PodName pod, List<Vnpu> present)
      throws RefusalException {
    NodeState state = store.state();
    VnpuId id =
        VnpuId.slotsOf(chip, state.product().orElseThrow().family()).stream()
            .filter(slot -> present.stream().noneMatch(vnpu -> vnpu.id().equals(slot)))
            .filter(slot -> !state.slices().recordedAt().containsKey(slot))
            .findFirst()
            .orElseThrow(() -> new RefusalException("It has as many vNPUs as it can."));
    Slice slice = new Slice(id, chip, template, OptionalInt.empty(), podUid, pod, false);
    store.apply(new Input.SliceRecorded(slice));
    try {
      saver.save();
    } catch (IOException e) {
      store.apply(new Input.SliceForgotten(id));
      throw new RefusalException("No vNPU is made that cannot be recorded. " + e.getMessage());
    }
    Reading<Vnpu> made = make(slice);
    if (made instanceof Reading.Value<Vnpu> vnpu) {
      list(chip);
      LOG.info(
          "Made the vNPU {} ({}) on chip {} for the pod {}.",
          id.value(),
          template,
          chip.value(),
          pod);
      return slice.madeAs(vnpu.value());
    }
    if (!mayHaveBeenMade(slice, made)) {
      store.apply(new Input.SliceForgotten(id));
    }
    throw new RefusalException(
        "The driver did not make it: " + made.describe() + ". Check it with npu-smi.");
  }

  /** A call can fail after it has taken effect. A refused one has not, whatever has its ID now. */
  private boolean mayHaveBeenMade(Slice slice, Reading<Vnpu> outcome) {
    if (outcome instanceof Reading.Failed<Vnpu> failed && failed.code().value() != REFUSED) {
      return list(slice.chip())
          .toOptional()
          .map(all -> all.stream().anyMatch(slice::is))
          .orElse(true);
    }
    return outcome instanceof Reading.Stalled;
  }

  private void take(SliceRules.Step step) {
    Slice slice = step.slice();
    switch (step.action()) {
      case RECORD -> store.apply(new Input.SliceRecorded(slice));
      case FORGET -> {
        complaints.remove(slice.id());
        store.apply(new Input.SliceForgotten(slice.id()));
      }
      case DESTROY -> report(slice, "Destroyed", "destroy", destroy(slice));
      case RESTORE -> report(slice, "Restored", "restore", make(slice));
    }
  }

  private Reading<Vnpu> make(Slice slice) {
    Reading<Vnpu> made =
        ask(
            slice.chip(),
            record ->
                driver.createVnpu(
                    record.chip().address(), slice.id(), slice.template(), slice.group()));
    made.toOptional().ifPresent(vnpu -> store.apply(new Input.SliceRecorded(slice.madeAs(vnpu))));
    if (made instanceof Reading.Stalled) {
      store.apply(new Input.SliceRecorded(slice.unmade()));
    }
    return made;
  }

  /** The record goes at once, since an admin may make a vNPU under the same ID next. */
  private Reading<Boolean> destroy(Slice slice) {
    Reading<Boolean> outcome =
        ask(slice.chip(), record -> driver.destroyVnpu(record.chip().address(), slice.id()));
    if (outcome instanceof Reading.Value) {
      list(slice.chip());
      store.apply(new Input.SliceForgotten(slice.id()));
    }
    return outcome;
  }

  private void report(Slice slice, String done, String verb, Reading<?> outcome) {
    String subject = "the vNPU " + slice.id().value() + " of the pod " + slice.pod();
    if (outcome instanceof Reading.Value) {
      complaints.remove(slice.id());
      LOG.info("{} {}.", done, subject);
    } else if (!outcome.describe().equals(complaints.put(slice.id(), outcome.describe()))) {
      LOG.warn("Cannot {} {} yet: {}.", verb, subject, outcome.describe());
    }
  }

  private Reading<List<Vnpu>> list(PhysicalId chip) {
    Instant startedAt = store.now();
    Reading<List<Vnpu>> present = ask(chip, record -> driver.vnpus(record.chip().address()));
    present
        .toOptional()
        .ifPresent(vnpus -> store.apply(new Input.VnpusListed(chip, startedAt, vnpus)));
    return present;
  }

  private <T> Reading<T> ask(PhysicalId chip, Function<ChipRecord, Reading<T>> call) {
    return addresses.using(
        () -> {
          NodeState state = store.state();
          return Optional.ofNullable(state.chips().get(chip))
              .filter(record -> state.polls(record) && !state.isDown(chip))
              .map(call)
              .orElseGet(() -> new Reading.Stalled<>("the chip, which is gone or being reset,"));
        });
  }
}
