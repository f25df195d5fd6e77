# accelerate launch --config_file examples/accelerate/one_gpu.yaml SCRIPT FLAGS
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
num_machines: 1
num_processes: 1
# GPUs older than Ampere need fp16, in which T5 overflows.
mixed_precision: bf16
