package io.npukit.bridge.kubelet;

import io.npukit.kubelet.ClaimDevice;
import io.npukit.kubelet.DraCheckpoint;
import io.npukit.kubelet.PodDevices;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.ClaimName;
import io.npukit.node.ledger.ListedClaim;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Tenant;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The kubelet's records of ResourceClaims, in the ledger's terms. Pure. */
final class ClaimRecords {
  private ClaimRecords() {}

  static Claim claim(DraCheckpoint.Entry entry) {
    return new Claim(
        new ClaimName(entry.claim().namespace(), entry.claim().name()),
        Optional.of(entry.claim().uid()),
        entry.devices().stream().flatMap(device -> ClaimNames.use(device).stream()).toList());
  }

  /** Pod resources do not tell of admin access, so each device counts as held. */
  static List<ListedClaim> listed(List<PodDevices> pods) {
    List<ListedClaim> listed = new ArrayList<>();
    for (PodDevices pod : pods) {
      List<ClaimDevice> ours =
          pod.claimDevices().stream().filter(it -> it.driver().equals(ClaimNames.DRIVER)).toList();
      ours.stream()
          .map(
              device ->
                  new ListedClaim(
                      new PodName(pod.namespace(), pod.name()),
                      device.container(),
                      new Claim(
                          new ClaimName(pod.namespace(), device.claim()),
                          Optional.empty(),
                          uses(ours, device.claim()))))
          .distinct()
          .forEach(listed::add);
    }
    return listed;
  }

  static Set<Tenant> tenants(List<PodDevices> pods) {
    Set<Tenant> tenants = new HashSet<>();
    for (ListedClaim listed : listed(pods)) {
      for (Token token : listed.claim().held()) {
        tenants.add(new Tenant(listed.pod(), listed.container(), token.namesake(), token.vnpu()));
      }
    }
    return tenants;
  }

  private static List<Claim.Use> uses(List<ClaimDevice> devices, String claim) {
    return devices.stream()
        .filter(device -> device.claim().equals(claim))
        .flatMap(
            device ->
                ClaimNames.token(device.device())
                    .map(token -> new Claim.Use(device.pool(), token, List.of(), false))
                    .stream())
        .distinct()
        .toList();
  }
}
