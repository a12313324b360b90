package io.npukit.dcmi;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** DCMI's functions for resets. As in {@link Binding}, each runs on a thread of the gate. */
final class ResetBinding {
  static final String RESET = "dcmi_set_device_reset";
  static final String BOOT_STATUS = "dcmi_get_device_boot_status";
  static final String BROTHER = "dcmi_get_netdev_brother_device";
  static final String CHANNEL_STATE = "dcmi_get_device_outband_channel_state";
  static final String DETACH = "dcmi_pre_reset_soc";

  private static final String ATTACH = "dcmi_rescan_soc";
  private static final int OUT_OF_BAND = 0;
  private static final int IN_BAND = 1;
  private static final int CHANNEL_USABLE = 1;
  private static final int BOOTED = 16;
  private static final int NO_BROTHER = -1;
  // To a reset, this card ID means every card of the host.
  private static final int EVERY_CARD = 0xFF;

  private final Binding binding;
  private final Symbols symbols;

  ResetBinding(Binding binding, Symbols symbols) {
    this.binding = binding;
    this.symbols = symbols;
  }

  Reading<Boolean> hasBooted(ChipAddress chip) {
    return binding.number(BOOT_STATUS, chip).map(stage -> stage == BOOTED);
  }

  Reading<Optional<CardId>> brotherCard(ChipAddress chip) {
    return binding
        .number(BROTHER, chip)
        .flatMap(
            card ->
                card == NO_BROTHER
                    ? new Reading.Value<>(Optional.empty())
                    : Binding.atMost(Integer.MAX_VALUE, card, BROTHER)
                        .map(id -> Optional.of(new CardId(id))));
  }

  Reading<Boolean> inBand(ChipAddress chip) {
    return chip.card().value() == EVERY_CARD
        ? new Reading.Failed<>(RESET, ReturnCode.BAD_ARGUMENT)
        : symbols.callAfresh(RESET, chip.card().value(), chip.index(), IN_BAND);
  }

  Reading<Boolean> outOfBand(ChipAddress chip, Duration pause) {
    // Never detach chips that this driver could not bring back.
    for (String function : List.of(DETACH, RESET, ATTACH)) {
      if (!symbols.has(function)) {
        return new Reading.Unsupported<>(function);
      }
    }
    int card = chip.card().value();
    int[] state = Binding.ints(1);
    return symbols
        .callAfresh(CHANNEL_STATE, card, chip.index(), state)
        .<Boolean>flatMap(
            asked -> {
              if (state[0] != CHANNEL_USABLE) {
                return new Reading.Failed<>(CHANNEL_STATE, ReturnCode.RESET_CANCELLED);
              }
              return CallGate.isAbandoned()
                  ? new Reading.Stalled<>(CHANNEL_STATE)
                  : symbols.callAfresh(DETACH, card, chip.index());
            })
        .flatMap(detached -> resetAndAttach(chip, pause));
  }

  /** Runs to its end whatever happens, because detached chips do not come back by themselves. */
  private Reading<Boolean> resetAndAttach(ChipAddress chip, Duration pause) {
    int card = chip.card().value();
    Reading<Boolean> reset = symbols.callAfresh(RESET, card, chip.index(), OUT_OF_BAND);
    try {
      TimeUnit.NANOSECONDS.sleep(pause.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Reading<Boolean> attached = symbols.callAfresh(ATTACH, card, chip.index());
    if (!(attached instanceof Reading.Value)) {
      LoggerFactory.getLogger(ResetBinding.class)
          .warn(
              "Cannot attach {} again: {}. Reset it again, or reboot the node.",
              chip,
              attached.describe());
    }
    return reset.flatMap(done -> attached);
  }
}
