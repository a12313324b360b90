package io.npukit.dcmi;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lists the chips in three steps: the cards, their sizes, and the identities not yet known. Within
 * a step all are asked at once, so one that hangs takes no time from the others. Thread-safe.
 */
final class ChipScanner {
  private static final int STEPS = 3;

  private final LoadedLibrary library;
  private final Duration deadline;
  private final Duration initDeadline;
  private final Lock turn = new ReentrantLock();
  // Guarded by turn. Cleared by each init.
  private final Map<CardId, Integer> cardSizes = new LinkedHashMap<>();
  private volatile ScanResult last = ScanResult.NONE;

  ChipScanner(LoadedLibrary library, Duration deadline, Duration initDeadline) {
    this.library = library;
    this.deadline = deadline;
    this.initDeadline = initDeadline;
  }

  /** A failed init leaves an empty card table, which must not pass for a node without chips. */
  Reading<Inventory> scan() {
    return inTurn(() -> library.initialised() ? list() : initAndList());
  }

  Reading<Inventory> rescan() {
    return inTurn(this::initAndList);
  }

  /** Returns the chip that had a logic ID in a generation, if the last scan tells. Never blocks. */
  Optional<PhysicalId> chipWith(LogicId logicId, int generation) {
    ScanResult result = last;
    if (result.generation() == generation) {
      for (Chip chip : result.chips().values()) {
        if (chip.logicId().equals(logicId) && result.settled().contains(chip.address())) {
          return Optional.of(chip.physicalId());
        }
      }
    }
    return Optional.empty();
  }

  /** Returns the chip at an address, if a scan since the last init found one. Never blocks. */
  Optional<Chip> chipAt(ChipAddress address) {
    ScanResult result = last;
    return result.generation() == library.generation()
        ? Optional.ofNullable(result.chips().get(address))
        : Optional.empty();
  }

  private Reading<Inventory> inTurn(Supplier<Reading<Inventory>> scan) {
    try {
      if (turn.tryLock(STEPS * deadline.toNanos(), TimeUnit.NANOSECONDS)) {
        try {
          return scan.get();
        } finally {
          turn.unlock();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return new Reading.Stalled<>(Binding.CARD_LIST);
  }

  private Reading<Inventory> initAndList() {
    return library.init(initDeadline).flatMap(done -> list());
  }

  private Reading<Inventory> list() {
    int generation = library.generation();
    boolean initialised = library.initialised();
    if (last.generation() != generation) {
      cardSizes.clear();
    }
    return library
        .gate()
        .call(Binding.CARD_LIST, Binding.WHOLE_HOST, deadline, library.binding()::cards)
        .flatMap(
            cards -> {
              List<String> gaps = new ArrayList<>();
              Map<ChipAddress, Identification> answers =
                  identify(addresses(cards, gaps), generation);
              if (!initialised || library.generation() != generation) {
                // Another driver's init, or one that had been stuck, changed the table meanwhile.
                return new Reading.Stalled<>(Binding.INIT);
              }
              last = last.merge(generation, answers, gaps);
              return new Reading.Value<>(last.inventory());
            });
  }

  private List<ChipAddress> addresses(List<Integer> cardIds, List<String> gaps) {
    List<CardId> cards = new ArrayList<>();
    Map<CardId, CallGate.Call<Integer>> calls = new LinkedHashMap<>();
    for (int id : cardIds) {
      if (id < 0) {
        gaps.add("A card was still booting when the driver was last initialised.");
      } else if (cards.contains(new CardId(id))) {
        gaps.add("The driver lists two cards with the ID " + id + ".");
      } else {
        CardId card = new CardId(id);
        cards.add(card);
        if (!cardSizes.containsKey(card)) {
          calls.put(card, start(Binding.CHIP_COUNT, id, () -> library.binding().chipCount(card)));
        }
      }
    }
    calls.forEach(
        (card, call) -> {
          Reading<Integer> size = call.await();
          if (size instanceof Reading.Value<Integer> count && count.value() > 0) {
            cardSizes.put(card, count.value());
          } else {
            String cause = size instanceof Reading.Value ? "it reports none" : size.describe();
            gaps.add("Cannot count the chips of card " + card.value() + ": " + cause + ".");
          }
        });
    List<ChipAddress> addresses = new ArrayList<>();
    for (CardId card : cards) {
      for (int index = 0; index < cardSizes.getOrDefault(card, 0); index++) {
        addresses.add(new ChipAddress(card, index));
      }
    }
    return addresses;
  }

  private Map<ChipAddress, Identification> identify(List<ChipAddress> addresses, int generation) {
    Map<ChipAddress, Supplier<Identification>> pending = new LinkedHashMap<>();
    for (ChipAddress address : addresses) {
      Chip known = last.chips().get(address);
      if (known != null && last.generation() == generation && last.settled().contains(address)) {
        pending.put(address, () -> Identification.found(known, true));
      } else {
        CallGate.Call<Identification> call =
            start(
                Binding.LOGIC_ID,
                address,
                () -> new Reading.Value<>(Identification.of(address, library.binding())));
        pending.put(address, () -> outcome(call.await()));
      }
    }
    Map<ChipAddress, Identification> answers = new LinkedHashMap<>();
    pending.forEach((address, answer) -> answers.put(address, answer.get()));
    return answers;
  }

  private static Identification outcome(Reading<Identification> reading) {
    return reading
        .toOptional()
        .orElseGet(() -> Identification.failed(Optional.empty(), Optional.empty(), reading));
  }

  private <T> CallGate.Call<T> start(String function, Object subject, Supplier<Reading<T>> task) {
    return library.gate().start(function, subject, deadline, task);
  }
}
