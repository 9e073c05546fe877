// Copies between a tensor and Eigen::Map. A tensor is read and written in row-major order, so a
// column-major matrix goes through the tensor's transpose, which is only a view.
#include <cladist/cladist.h>

#include <Eigen/Core>

#include <iostream>
#include <memory>
#include <stdexcept>

namespace {

using Context = std::unique_ptr<cld_context, decltype(&cld_context_release)>;
using Tensor = std::unique_ptr<cld_tensor, decltype(&cld_tensor_release)>;

void check(cld_status status) {
    if (status != CLD_OK)
        throw std::runtime_error(cld_last_error());
}

template <typename Function, typename... Arguments>
Tensor make(Function function, Arguments... arguments) {
    cld_tensor *made = nullptr;
    check(function(&made, arguments...));
    return {made, cld_tensor_release};
}

// The view of a tensor whose row-major order is the order of the matrix in memory.
template <typename Matrix> Tensor ordered_like(const Tensor &tensor) {
    const int axes[] = {Matrix::IsRowMajor ? 0 : 1, Matrix::IsRowMajor ? 1 : 0};
    return make(cld_tensor_permute, tensor.get(), axes);
}

template <typename Matrix> Tensor to_tensor(const Context &context, Eigen::Map<Matrix> map) {
    const int64_t shape[] = {map.rows(), map.cols()};
    Tensor tensor = make(cld_tensor_create, context.get(), CLD_FLOAT32, 2, shape, nullptr);
    const size_t bytes = sizeof(float) * static_cast<size_t>(map.size());
    check(cld_tensor_write(ordered_like<Matrix>(tensor).get(), map.data(), bytes));
    return tensor;
}

template <typename Matrix> void from_tensor(Eigen::Map<Matrix> map, const Tensor &tensor) {
    const size_t bytes = sizeof(float) * static_cast<size_t>(map.size());
    check(cld_tensor_read(map.data(), bytes, ordered_like<Matrix>(tensor).get()));
}

// Rolls the columns of a matrix on the device.
template <int Order> void roll_columns(const Context &context) {
    float memory[6];
    Eigen::Map<Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Order>> map(memory, 2, 3);
    map << 1, 2, 3, 4, 5, 6;
    const Tensor tensor = to_tensor(context, map);
    from_tensor(map, make(cld_tensor_roll, tensor.get(), 1, 1));
    std::cout << (Order == Eigen::RowMajor ? "row-major\n" : "column-major\n") << map << '\n';
}

} // namespace

int main() try {
    cld_context *opened = nullptr;
    check(cld_context_create(&opened, nullptr));
    const Context context(opened, cld_context_release);
    roll_columns<Eigen::RowMajor>(context);
    roll_columns<Eigen::ColMajor>(context);
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
