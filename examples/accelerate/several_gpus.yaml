# accelerate launch --config_file examples/accelerate/several_gpus.yaml --num_processes GPUS SCRIPT FLAGS
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
mixed_precision: bf16
