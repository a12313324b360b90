package io.npukit.bridge.kubelet;

import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.kubelet.AllocationException;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.DevicePlugin;
import io.npukit.kubelet.PreferenceRequest;
import io.npukit.node.Allocation;
import io.npukit.node.Arbiter;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.RefusalException;
import io.npukit.node.Tally;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Token;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers the kubelet's two questions for all resources, one at a time. The arbiter decides on
 * whole chips and cores; a replica or a static vNPU is just what its ID says.
 */
final class Desk {
  private static final Logger LOG = LoggerFactory.getLogger(Desk.class);
  private static final int LONGEST_QUOTED_ID = 50;

  private final LiveNode node;
  private final Arbiter arbiter;
  private final Offers offers;
  private final CdiFile cdiFile;
  private final HolderReader holders;

  Desk(LiveNode node, Arbiter arbiter, Offers offers, CdiFile cdiFile, HolderReader holders) {
    this.node = node;
    this.arbiter = arbiter;
    this.offers = offers;
    this.cdiFile = cdiFile;
    this.holders = holders;
  }

  DevicePlugin pluginFor(DeviceNames names) {
    return new DevicePlugin() {
      @Override
      public List<String> prefer(PreferenceRequest request) throws AllocationException {
        try {
          return advise(names, request).stream().map(names::deviceId).toList();
        } catch (RefusalException e) {
          throw refusal(e);
        }
      }

      @Override
      public ContainerGrant allocate(List<String> deviceIds) throws AllocationException {
        long began = System.nanoTime();
        try {
          ContainerGrant grant = answer(names, deviceIds);
          node.tally().add(Tally.Event.GRANTED);
          return grant;
        } catch (RefusalException e) {
          throw refusal(e);
        } finally {
          node.tally().addLatency(Duration.ofNanos(System.nanoTime() - began));
        }
      }
    };
  }

  /** Goes through the answers for one fit chip, and keeps and logs nothing. */
  void rehearse() {
    NodeSnapshot now = node.snapshot();
    for (Map.Entry<DeviceNames, Map<Token, ChipStatus>> resource : offers.of(now).entrySet()) {
      for (Map.Entry<Token, ChipStatus> offer : resource.getValue().entrySet()) {
        if (offer.getValue().availability() == Availability.AVAILABLE) {
          rehearse(resource.getKey(), offer.getKey(), offer.getValue().id());
          return;
        }
      }
    }
  }

  private void rehearse(DeviceNames names, Token token, PhysicalId chip) {
    try {
      List<String> ids = List.of(names.deviceId(token));
      sparingLeftovers(ofOfferedKind(names, ids), Set.of(), 1);
      resolve(names, ids);
      if (token.kind() == Token.Kind.CHIP) {
        arbiter.rehearse(token);
      }
      node.rehearse(Grant.anonymous(Map.of(token, chip)));
      Allocation given = Allocation.of(List.of(chip));
      describe(names, List.of(token), given);
      KubeletViews.grant(node.snapshot().setup().orElseThrow(), given, false);
    } catch (RefusalException e) {
      LOG.debug("The rehearsal of an allocation ended early: {}", e.getMessage());
    }
  }

  private synchronized List<Token> advise(DeviceNames names, PreferenceRequest request)
      throws RefusalException {
    Set<Token> offered = ofOfferedKind(names, request.available());
    Set<Token> mustInclude = ofOfferedKind(names, request.mustInclude());
    Set<Token> candidates = sparingLeftovers(offered, mustInclude, request.size());
    if (!countsParts(names)) {
      return arbiter.prefer(holders, candidates, mustInclude, request.size());
    }
    return PartChooser.choose(
        listed(node.recordOffered(offered), names), candidates, mustInclude, request.size());
  }

  private synchronized ContainerGrant answer(DeviceNames names, List<String> deviceIds)
      throws RefusalException {
    List<Token> tokens = resolve(names, deviceIds);
    updateCdiSpec();
    Allocation given = countsParts(names) ? grantParts(tokens) : arbiter.allocate(holders, tokens);
    holders.lookSoon();
    if (given.vnpu().isPresent()) {
      updateCdiSpec();
    }
    LOG.info("Allocated {}.", describe(names, tokens, given));
    return KubeletViews.grant(
        node.snapshot().setup().orElseThrow(), given, names.form() == DeviceNames.Form.CORES);
  }

  private boolean countsParts(DeviceNames names) {
    return names.form() == DeviceNames.Form.VNPUS
        || (names.form() == DeviceNames.Form.CHIPS && offers.shares());
  }

  /** Whole chips and replicas go by one resource, which never has both. */
  private Set<Token> ofOfferedKind(DeviceNames names, List<String> deviceIds) {
    return names.tokens(deviceIds).stream()
        .filter(token -> token.isPart() == countsParts(names))
        .collect(toSet());
  }

  /**
   * The kubelet takes a chip for free while a pod from a time with other flags holds it by another
   * kind of ID. Such chips are left out, if enough remain.
   */
  private Set<Token> sparingLeftovers(Set<Token> offered, Set<Token> mustInclude, int size) {
    Map<Token, PhysicalId> held = node.snapshot().occupancy().ledger().pairs();
    Set<Token> spared =
        offered.stream()
            .filter(
                token ->
                    mustInclude.contains(token)
                        || held.entrySet().stream()
                            .noneMatch(
                                it ->
                                    it.getKey().kind() != token.kind()
                                        && token.names(it.getValue())))
            .collect(toSet());
    return spared.size() >= size ? spared : offered;
  }

  private Allocation grantParts(List<Token> tokens) throws RefusalException {
    Token first = tokens.get(0);
    boolean vnpu = first.kind() == Token.Kind.VNPU;
    if (vnpu && tokens.size() > 1) {
      throw new RefusalException(
          "A container can have only one vNPU, and this one asks for %d. Ask for one of a larger template."
              .formatted(tokens.size()));
    }
    node.grant(Grant.anonymous(Grant.namesakes(tokens)));
    return new Allocation(
        tokens.stream().map(Token::namesake).toList(),
        vnpu ? Optional.of(new VnpuId(first.part())) : Optional.empty());
  }

  private List<Token> resolve(DeviceNames names, List<String> deviceIds) throws RefusalException {
    if (deviceIds.isEmpty()) {
      throw new RefusalException("The request names no device.");
    }
    Set<Token> listed = listed(node.snapshot(), names).keySet();
    List<Token> tokens = new ArrayList<>();
    for (String id : deviceIds) {
      Optional<Token> token = names.parse(id).filter(listed::contains);
      if (token.isEmpty()) {
        // The vendor's words, which admins search for.
        throw new RefusalException(
            "plugin doesn't have device "
                + (id.length() > LONGEST_QUOTED_ID
                    ? id.substring(0, LONGEST_QUOTED_ID) + "..."
                    : id));
      }
      if (tokens.contains(token.get())) {
        throw new RefusalException("The request names " + id + " twice.");
      }
      tokens.add(token.get());
    }
    return tokens;
  }

  private Map<Token, ChipStatus> listed(NodeSnapshot now, DeviceNames names) {
    return offers.of(now).getOrDefault(names, Map.of());
  }

  private void updateCdiSpec() throws RefusalException {
    Optional<String> problem = cdiFile.update();
    if (problem.isPresent()) {
      throw new RefusalException(problem.get());
    }
  }

  private String describe(DeviceNames names, List<Token> tokens, Allocation given) {
    if (names.form() == DeviceNames.Form.CORES) {
      return given.vnpu().map(id -> "the vNPU " + id.value() + " of ").orElse("")
          + given.chips().stream().map(node.snapshot()::nameOf).toList()
          + " for "
          + tokens.size()
          + " cores";
    }
    List<String> deviceIds = tokens.stream().map(names::deviceId).toList();
    return Set.copyOf(given.chips()).equals(Set.copyOf(Grant.namesakes(tokens).values()))
        ? deviceIds.toString()
        : given.chips().stream().map(Token::new).map(names::deviceId).toList()
            + ", which the kubelet knows as "
            + deviceIds;
  }

  private AllocationException refusal(RefusalException cause) {
    node.tally().add(Tally.Event.REFUSED);
    if (cause.isOfIllegalPlacement()) {
      node.tally().add(Tally.Event.ILLEGAL_REFUSED);
    }
    String message = String.valueOf(cause.getMessage());
    LOG.warn("Refused a container: {}", message);
    return new AllocationException(message);
  }
}
