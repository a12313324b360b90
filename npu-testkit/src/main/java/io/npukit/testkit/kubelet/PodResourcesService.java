package io.npukit.testkit.kubelet;

import static io.grpc.MethodDescriptor.MethodType.UNARY;

import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ServerCalls;
import io.npukit.testkit.kubelet.ContainerRequest.Kind;
import java.util.List;
import java.util.function.Supplier;

/**
 * The {@code List} call of pod resources. As on a real node it omits init containers (in {@code
 * v1alpha1} also the restartable ones), shows the pod that is being admitted, and gives each device
 * an entry of its own.
 */
final class PodResourcesService {
  private PodResourcesService() {}

  static List<ServerServiceDefinition> definitions(
      PodResourcesApi api, Supplier<List<Pod>> pods, DraClaims claims) {
    return switch (api) {
      case V1 -> List.of(definition("v1", pods, claims), definition("v1alpha1", pods, claims));
      case V1ALPHA1_ONLY -> List.of(definition("v1alpha1", pods, claims));
      case ABSENT -> List.of();
    };
  }

  private static ServerServiceDefinition definition(
      String version, Supplier<List<Pod>> pods, DraClaims claims) {
    String service = version + ".PodResourcesLister";
    return ServerServiceDefinition.builder(service)
        .addMethod(
            Network.method(UNARY, service + "/List"),
            ServerCalls.asyncUnaryCall(
                (request, answer) -> {
                  Fields.Writer response = new Fields.Writer();
                  pods.get().forEach(pod -> response.message(1, encode(pod, version.equals("v1"))));
                  claims
                      .pods()
                      .forEach(
                          pod ->
                              response.message(
                                  1,
                                  encode(
                                      pod, version.equals("v1") ? claims.usedBy(pod) : List.of())));
                  answer.onNext(response.toBytes());
                  answer.onCompleted();
                }))
        .build();
  }

  private static Fields.Writer encode(Pod pod, boolean v1) {
    Fields.Writer message =
        new Fields.Writer().string(1, pod.id().name()).string(2, pod.id().namespace());
    for (ContainerRequest request : pod.containers()) {
      if (request.kind() == Kind.APP || (v1 && request.kind() == Kind.SIDECAR)) {
        Fields.Writer container = new Fields.Writer().string(1, request.name());
        pod.holdings().stream()
            .filter(holding -> holding.container().equals(request))
            .forEach(holding -> encodeDevices(holding, v1, container));
        message.message(3, container);
      }
    }
    return message;
  }

  private static Fields.Writer encode(PodId pod, List<DraClaims.Use> uses) {
    Fields.Writer container = new Fields.Writer().string(1, "main");
    for (DraClaims.Use use : uses) {
      Fields.Writer claim =
          new Fields.Writer().string(2, use.claim().name()).string(3, use.claim().namespace());
      for (DraDevice each : use.devices()) {
        Fields.Writer device = new Fields.Writer();
        each.cdiDevices().forEach(name -> device.message(1, new Fields.Writer().string(1, name)));
        claim.message(
            4, device.string(2, use.driver()).string(3, each.pool()).string(4, each.device()));
      }
      container.message(5, claim);
    }
    return new Fields.Writer()
        .string(1, pod.name())
        .string(2, pod.namespace())
        .message(3, container);
  }

  private static void encodeDevices(Pod.Holding holding, boolean withTopology, Fields.Writer into) {
    for (String id : holding.deviceIds()) {
      Fields.Writer devices =
          new Fields.Writer().string(1, holding.container().resourceName()).string(2, id);
      List<Long> nodes = holding.numaNodes().getOrDefault(id, List.of());
      if (withTopology && !nodes.isEmpty()) {
        Fields.Writer topology = new Fields.Writer();
        nodes.forEach(node -> topology.message(1, new Fields.Writer().integer(1, node)));
        devices.message(3, topology);
      }
      into.message(2, devices);
    }
  }
}
