package io.npukit.bridge.kubelet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.kubelet.AllocationException;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.DevicePlugin;
import io.npukit.kubelet.PreferenceRequest;
import io.npukit.node.Arbiter;
import io.npukit.node.LiveNode;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the kubelet's two questions to the arbiter, one at a time. It never asks the driver. */
final class ChipPlugin implements DevicePlugin {
  private static final Logger LOG = LoggerFactory.getLogger(ChipPlugin.class);
  private static final int LONGEST_QUOTED_ID = 50;

  private final LiveNode node;
  private final Arbiter arbiter;
  private final DeviceNames names;
  private final CdiFile cdiFile;
  private final HolderReader holders;

  ChipPlugin(
      LiveNode node, Arbiter arbiter, DeviceNames names, CdiFile cdiFile, HolderReader holders) {
    this.node = node;
    this.arbiter = arbiter;
    this.names = names;
    this.cdiFile = cdiFile;
    this.holders = holders;
  }

  @Override
  public synchronized List<String> prefer(PreferenceRequest request) throws AllocationException {
    try {
      return arbiter
          .prefer(
              holders,
              names.tokens(request.available()),
              names.tokens(request.mustInclude()),
              request.size())
          .stream()
          .map(token -> names.deviceId(token.namesake()))
          .toList();
    } catch (RefusalException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public synchronized ContainerGrant allocate(List<String> deviceIds) throws AllocationException {
    List<Token> tokens = resolve(deviceIds);
    Optional<String> cdiProblem = cdiFile.update();
    if (cdiProblem.isPresent()) {
      throw refusal(cdiProblem.get());
    }
    try {
      List<PhysicalId> chips = arbiter.allocate(holders, tokens).chips();
      holders.lookSoon();
      List<String> given = chips.stream().map(names::deviceId).toList();
      if (Set.copyOf(given).equals(Set.copyOf(deviceIds))) {
        LOG.info("Allocated {}.", deviceIds);
      } else {
        LOG.info("Allocated {}, which the kubelet knows as {}.", given, deviceIds);
      }
      return KubeletViews.grant(node.snapshot().setup().orElseThrow(), chips);
    } catch (RefusalException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private List<Token> resolve(List<String> deviceIds) throws AllocationException {
    if (deviceIds.isEmpty()) {
      throw refusal("The request names no device.");
    }
    Set<Token> listed = KubeletViews.listed(node.snapshot()).keySet();
    List<Token> tokens = new ArrayList<>();
    for (String id : deviceIds) {
      Optional<Token> token = names.parse(id).map(Token::new).filter(listed::contains);
      if (token.isEmpty()) {
        // The vendor's words, which admins search for.
        throw refusal(
            "plugin doesn't have device "
                + (id.length() > LONGEST_QUOTED_ID
                    ? id.substring(0, LONGEST_QUOTED_ID) + "..."
                    : id));
      }
      if (tokens.contains(token.get())) {
        throw refusal("The request names " + id + " twice.");
      }
      tokens.add(token.get());
    }
    return tokens;
  }

  private static AllocationException refusal(String message) {
    LOG.warn("Refused a container: {}", message);
    return new AllocationException(message);
  }
}
