# On each machine, with its own rank from 0:
# accelerate launch --config_file examples/accelerate/several_machines.yaml --machine_rank RANK \
#     --main_process_ip ADDRESS_OF_MACHINE_0 SCRIPT FLAGS
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
# The GPUs of all machines together.
num_processes: 2
machine_rank: 0
main_process_port: 29500
rdzv_backend: static
same_network: true
mixed_precision: bf16
