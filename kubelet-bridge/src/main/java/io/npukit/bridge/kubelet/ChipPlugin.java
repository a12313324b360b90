package io.npukit.bridge.kubelet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.kubelet.AllocationException;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.DevicePlugin;
import io.npukit.kubelet.PreferenceRequest;
import io.npukit.node.Availability;
import io.npukit.node.ChipChooser;
import io.npukit.node.ChipStatus;
import io.npukit.node.Choice;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the kubelet's two questions from the node's state, and never asks the driver. */
final class ChipPlugin implements DevicePlugin {
  private static final Logger LOG = LoggerFactory.getLogger(ChipPlugin.class);
  private static final int LONGEST_QUOTED_ID = 50;
  private static final String REJECTED =
      ", and -illegalPlacement=reject is set. Ask for a legal number of chips, or run the pod where"
          + " a legal set is free.";

  private final LiveNode node;
  private final DeviceNames names;
  private final CdiFile cdiFile;
  private final ChipChooser chooser;
  private final boolean rejectIllegal;

  ChipPlugin(LiveNode node, DeviceNames names, CdiFile cdiFile, BridgeSettings settings) {
    this.node = node;
    this.names = names;
    this.cdiFile = cdiFile;
    this.chooser = new ChipChooser(settings.policy());
    this.rejectIllegal = settings.rejectIllegal();
  }

  @Override
  public List<String> prefer(PreferenceRequest request) throws AllocationException {
    Set<PhysicalId> free = names.parseAll(request.available());
    Choice choice =
        chooser.choose(
            node.recordOffered(free), free, names.parseAll(request.mustInclude()), request.size());
    if (choice instanceof Choice.Legal legal) {
      return deviceIds(legal.chips());
    }
    if (choice instanceof Choice.Illegal illegal) {
      String text = "No legal set of chips is free (" + illegal.reason() + ")";
      if (rejectIllegal) {
        throw refusal(text + REJECTED);
      }
      LOG.warn("{}; suggesting the closest.", text);
      return deviceIds(illegal.chips());
    }
    // No advice. The kubelet picks, and Allocate names the chip that it cannot give.
    LOG.warn("Cannot suggest chips: {}.", ((Choice.Impossible) choice).reason());
    return List.of();
  }

  @Override
  public ContainerGrant allocate(List<String> deviceIds) throws AllocationException {
    List<PhysicalId> chips = resolve(deviceIds);
    Set<PhysicalId> set = Set.copyOf(chips);
    Optional<String> objection = chooser.objection(node.snapshot(), set);
    if (objection.isPresent() && rejectIllegal) {
      throw refusal("The " + objection.get() + REJECTED);
    }
    Optional<String> cdiProblem = cdiFile.update();
    if (cdiProblem.isPresent()) {
      throw refusal(cdiProblem.get());
    }
    NodeSnapshot claimed = node.claim(set);
    for (ChipStatus chip : claimed.chips()) {
      if (set.contains(chip.id()) && chip.availability() != Availability.AVAILABLE) {
        throw refusal(names.deviceId(chip.id()) + " takes no new work: " + chip.reason() + ".");
      }
    }
    if (objection.isPresent()) {
      LOG.warn(
          "Illegal placement: {}, so collective operations on them may fail."
              + " -illegalPlacement=reject fails such pods instead.",
          objection.get());
    }
    LOG.info("Allocated {}.", deviceIds);
    return KubeletViews.grant(claimed.setup().orElseThrow(), chips);
  }

  private List<PhysicalId> resolve(List<String> deviceIds) throws AllocationException {
    if (deviceIds.isEmpty()) {
      throw refusal("The request names no device.");
    }
    List<PhysicalId> listed = node.snapshot().listed().stream().map(ChipStatus::id).toList();
    List<PhysicalId> chips = new ArrayList<>();
    for (String id : deviceIds) {
      Optional<PhysicalId> chip = names.parse(id).filter(listed::contains);
      if (chip.isEmpty()) {
        // The vendor's words, which admins search for.
        throw refusal(
            "plugin doesn't have device "
                + (id.length() > LONGEST_QUOTED_ID
                    ? id.substring(0, LONGEST_QUOTED_ID) + "..."
                    : id));
      }
      if (chips.contains(chip.get())) {
        throw refusal("The request names " + id + " twice.");
      }
      chips.add(chip.get());
    }
    return chips;
  }

  private List<String> deviceIds(List<PhysicalId> chips) {
    return chips.stream().map(names::deviceId).toList();
  }

  private static AllocationException refusal(String message) {
    LOG.warn("Refused a container: {}", message);
    return new AllocationException(message);
  }
}
