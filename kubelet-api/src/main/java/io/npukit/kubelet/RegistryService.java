package io.npukit.kubelet;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.npukit.kubelet.wire.RegistryWire.Introduction;
import io.npukit.kubelet.wire.RegistryWire.Nothing;
import io.npukit.kubelet.wire.RegistryWire.Verdict;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The service through which the kubelet registers a DRA driver that it has found. */
final class RegistryService {
  private static final String NAME = "pluginregistration.Registration";
  private static final int REHEARSAL_SECONDS = 30;

  private RegistryService() {}

  /** {@code onVerdict} runs on the network thread, once for each run of the kubelet. */
  static ServerServiceDefinition definition(DraSettings settings, Consumer<Verdict> onVerdict) {
    Introduction introduction =
        Introduction.newBuilder()
            .setType("DRAPlugin")
            .setName(settings.driver())
            .setEndpoint(settings.endpoint().toString())
            .addAllServices(DraService.NAMES)
            .build();
    return ServerServiceDefinition.builder(NAME)
        .addMethod(
            getInfo(),
            ServerCalls.asyncUnaryCall((request, call) -> PluginCalls.reply(call, introduction)))
        .addMethod(
            Methods.unary(NAME + "/NotifyRegistrationStatus", Verdict.parser(), Nothing.parser()),
            ServerCalls.asyncUnaryCall(
                (verdict, call) -> {
                  PluginCalls.reply(call, Nothing.getDefaultInstance());
                  onVerdict.accept(verdict);
                }))
        .build();
  }

  /**
   * Calls our own {@code GetInfo}. The kubelet allows that call one second, which a JVM may spend
   * on loading the classes for its first.
   */
  static void rehearse(Transport transport, Path socket) {
    ManagedChannel channel = transport.dial(socket);
    try {
      var unused =
          ClientCalls.blockingUnaryCall(
              channel,
              getInfo(),
              CallOptions.DEFAULT.withDeadlineAfter(REHEARSAL_SECONDS, SECONDS),
              Nothing.getDefaultInstance());
    } catch (StatusRuntimeException e) {
      LoggerFactory.getLogger(DraServer.class).debug("Cannot call our own GetInfo", e);
    } finally {
      Transport.hangUp(channel);
    }
  }

  private static MethodDescriptor<Nothing, Introduction> getInfo() {
    return Methods.unary(NAME + "/GetInfo", Nothing.parser(), Introduction.parser());
  }
}
